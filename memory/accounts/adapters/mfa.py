from base64 import urlsafe_b64encode

import qrcode  # type: ignore[import-untyped]
from allauth.mfa.adapter import DefaultMFAAdapter
from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac
from qrcode.image.svg import SvgPathFillImage  # type: ignore[import-untyped]

from memory.errors import Conflict


class MFAAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return _cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return _cipher().decrypt(encrypted_text).decode()
        except InvalidToken:
            raise Conflict(
                "Your second factor was stored under another MNEMOGATE_SECRET_KEY. The operator "
                "can put that key back, or run `mnemogate totp remove`."
            ) from None

    def build_totp_svg(self, url: str) -> str:
        """On white, or it could not be scanned from a dark page."""
        return str(qrcode.make(url, image_factory=SvgPathFillImage).to_string(encoding="unicode"))


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("second factor", "", algorithm="sha256").digest()))
