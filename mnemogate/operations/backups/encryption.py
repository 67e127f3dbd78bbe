"""Backups in the age format. The server needs only public keys, so it cannot read what it wrote."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import pyrage
from django.conf import settings
from pyrage.x25519 import Identity, Recipient

from audit.files import whole_file
from memory.errors import Invalid
from memory.formats.encodings import decode

_HEADERS = (b"age-encryption.org/", b"-----BEGIN AGE ENCRYPTED FILE-----")
_KEY_FILE_BYTES = 65_536


def create_key(path: Path) -> str:
    """Writes a key file as age-keygen does, and returns its public key."""
    if settings.DATA_FOLDER in path.resolve().parents:
        raise Invalid("Keep the key outside the data folder, or you would lose both together.")
    identity = Identity.generate()
    try:
        with whole_file(path, replace=False) as file:
            file.write(f"# public key: {identity.to_public()}\n{identity}\n".encode())
    except OSError as error:
        raise Invalid(f"{path} cannot be written ({error.strerror}).") from None
    return str(identity.to_public())


def recipients_in(public_keys: Iterable[str]) -> list[Recipient]:
    try:
        return [Recipient.from_str(each.strip()) for each in public_keys]
    except pyrage.RecipientError:
        # It is not repeated, since it may be the secret one.
        raise Invalid(
            "A backup is encrypted to a public key, which starts with age1, and this is not one. "
            "`mnemogate keygen` makes one."
        ) from None


def identities_in(file: IO[bytes]) -> list[Identity]:
    data = file.read(_KEY_FILE_BYTES)
    if data.startswith(_HEADERS):
        raise Invalid(f"{file.name} is itself encrypted. Decrypt it first, with `age --decrypt`.")
    lines = (line.strip() for line in decode(data, file.name).text.splitlines())
    try:
        found = [Identity.from_str(line) for line in lines if line and not line.startswith("#")]
    except pyrage.IdentityError:
        found = []
    if not found:
        raise Invalid(f"{file.name} is no key file. Each line of one starts with AGE-SECRET-KEY-.")
    return found


@contextmanager
def encrypting(target: IO[bytes], recipients: Sequence[Recipient]) -> Iterator[IO[bytes]]:
    """A file to write to, which reaches the target only in encrypted form."""
    if not recipients:
        yield target
        return
    with _scratch() as plain:
        yield plain
        plain.seek(0)
        pyrage.encrypt_io(plain, target, recipients)


@contextmanager
def decrypted(source: IO[bytes], identities: Sequence[Identity]) -> Iterator[IO[bytes]]:
    is_encrypted = source.read(max(map(len, _HEADERS))).startswith(_HEADERS)
    source.seek(0)
    if not is_encrypted:
        yield source
        return
    if not identities:
        raise Invalid(f"{source.name} is encrypted. Name its key file with --identity.")
    with _scratch() as plain:
        try:
            pyrage.decrypt_io(source, plain, identities)
        except (pyrage.DecryptError, OSError) as error:
            raise Invalid(
                f"{source.name} cannot be decrypted ({error}). Nothing was changed."
            ) from None
        yield plain


def _scratch() -> IO[bytes]:
    """It has no name, so not even a kill leaves it behind, and it is on the database's own disk."""
    return TemporaryFile(dir=settings.DATA_FOLDER)
