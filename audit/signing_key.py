"""The installation's signing key. It lies in the data folder, beyond the database's reach."""

from contextlib import suppress
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from audit import checkpoint_files, notes
from audit.files import whole_file

KEY_FILE = "signing-key"


class LostKey(ImproperlyConfigured):
    def __init__(self, state: str) -> None:
        super().__init__(f"The file {KEY_FILE} is {state}. Put a copy back in the data folder.")


def origin(workspace_id: str) -> str:
    """The name of a workspace's log, and of the key that signs for it."""
    return f"mnemogate/{workspace_id}"


def sign_note(workspace_id: str, text: str) -> str:
    """Sign a text that ends with a newline and holds no other control character."""
    return notes.sign(text, origin(workspace_id), _private_key())


def verifier_key(workspace_id: str, public: str = "") -> str:
    """``public`` is another key than ours, as ``public_half`` gives it."""
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public)) if public else None
    return notes.verifier_key(origin(workspace_id), key or _private_key().public_key())


def public_half(key_file: str) -> str:
    """The public key, in hex, that goes with the text of a key file."""
    return _parse(key_file).public_key().public_bytes_raw().hex()


def public_key() -> str:
    """Ours, as ``public_half`` gives it."""
    return _private_key().public_key().public_bytes_raw().hex()


def has_key() -> bool:
    return _path().exists()


def replace_key() -> None:
    _generate(replace=True)


def _private_key() -> Ed25519PrivateKey:
    if not has_key():
        if checkpoint_files.workspaces():
            raise LostKey("missing")
        # Of two processes that start at once, the first one's key stands.
        with suppress(FileExistsError):
            _generate(replace=False)
    return _parse(_path().read_text(errors="replace"))


def _generate(*, replace: bool) -> None:
    with whole_file(_path(), replace=replace) as file:
        file.write(Ed25519PrivateKey.generate().private_bytes_raw().hex().encode())


def _path() -> Path:
    return Path(settings.DATA_FOLDER) / KEY_FILE


def _parse(key_file: str) -> Ed25519PrivateKey:
    try:
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(key_file))
    except ValueError:
        raise LostKey("damaged") from None
