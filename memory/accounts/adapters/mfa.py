import qrcode  # type: ignore[import-untyped]
from allauth.mfa.adapter import DefaultMFAAdapter
from cryptography.fernet import InvalidToken
from qrcode.image.svg import SvgPathFillImage  # type: ignore[import-untyped]

from memory.errors import Conflict
from memory.web.encryption import cipher

_PURPOSE = "second factor"


class MFAAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return cipher(_PURPOSE).encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return cipher(_PURPOSE).decrypt(encrypted_text).decode()
        except InvalidToken:
            raise Conflict(
                "Your second factor was stored under another MNEMOGATE_SECRET_KEY. The operator "
                "can put that key back, or run `mnemogate totp remove`."
            ) from None

    def build_totp_svg(self, url: str) -> str:
        """On white, or it could not be scanned from a dark page."""
        return str(qrcode.make(url, image_factory=SvgPathFillImage).to_string(encoding="unicode"))
