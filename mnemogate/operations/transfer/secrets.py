"""What is encrypted under this installation's key travels in the clear, for the next one's key."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from allauth.mfa.utils import decrypt, encrypt
from django.db.models import CharField, Field, TextField

from memory.errors import Refusal
from memory.web import encryption
from memory.web.outbound import CallFailed

_MARK = "$secret"


class Cipher(NamedTuple):
    encrypt: Callable[[str], str]
    decrypt: Callable[[str], str]

    def opened(self, value: Any) -> Any:
        """What this installation cannot decrypt stays as it is."""
        match value:
            case dict():
                return {key: self.opened(each) for key, each in value.items()}
            case list():
                return [*map(self.opened, value)]
            case str() if value:
                with suppress(CallFailed, Refusal):
                    return {_MARK: self.decrypt(value)}
        return value

    def closed(self, value: Any) -> Any:
        match value:
            case dict() if _MARK in value:
                return self.encrypt(value[_MARK])
            case dict():
                return {key: self.closed(each) for key, each in value.items()}
            case list():
                return [*map(self.closed, value)]
        return value


def cipher_of(field: Field[Any, Any]) -> Cipher | None:
    if field.name.startswith("encrypted_") and isinstance(field, CharField | TextField):
        return Cipher(encryption.encrypt, encryption.decrypt)
    if str(field) == "mfa.Authenticator.data":
        return Cipher(encrypt, decrypt)
    return None
