"""Signed notes (c2sp.org/signed-note) with Ed25519. No Django."""

import hashlib
import re
from base64 import b64decode, b64encode

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from audit.errors import Invalid

_ED25519 = b"\x01"
_DASH = "\u2014"
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f]")
_VERIFIER_KEY = re.compile(r"([^\s+]+)\+([0-9a-f]{8})\+(\S+)")
_SIGNATURE = re.compile(rf"{_DASH} ([^\s+]+) (\S+)")
_MOST_SIGNATURES = 100


def verifier_key(name: str, key: Ed25519PublicKey) -> str:
    """The public key in the form that ``open_note`` and other tools take."""
    encoded = b64encode(_ED25519 + key.public_bytes_raw()).decode()
    return f"{name}+{_key_id(name, key).hex()}+{encoded}"


def sign(text: str, name: str, key: Ed25519PrivateKey) -> str:
    if not text.endswith("\n") or _CONTROL.search(text):
        raise ValueError("A note ends with a newline and holds no other control character.")
    signature = _key_id(name, key.public_key()) + key.sign(text.encode())
    return f"{text}\n{_DASH} {name} {b64encode(signature).decode()}\n"


def open_note(note: str, verifier: str) -> str:
    """The text of a note that this key signed. Other signers are ignored."""
    name, key = parse_key(verifier)
    text, blank, signatures = note.rpartition("\n\n")
    lines = [_SIGNATURE.fullmatch(line) for line in signatures.removesuffix("\n").split("\n")]
    well_formed = blank and note.endswith("\n") and not _CONTROL.search(note)
    if not (well_formed and all(lines) and len(lines) <= _MOST_SIGNATURES):
        raise Invalid("This is not a signed note.")
    ours = [
        signature[4:]
        for line in filter(None, lines)
        if (signature := decode(line[2]))[:4] == _key_id(name, key) and line[1] == name
    ]
    if not ours:
        raise Invalid("The note is not signed by this key.")
    try:
        for signature in ours:
            key.verify(signature, f"{text}\n".encode())
    except (InvalidSignature, UnicodeEncodeError):
        raise Invalid("The signature does not match the note.") from None
    return f"{text}\n"


def parse_key(verifier: str) -> tuple[str, Ed25519PublicKey]:
    if parts := _VERIFIER_KEY.fullmatch(verifier.strip()):
        raw = decode(parts[3])
        if len(raw) == 33 and raw[:1] == _ED25519:
            key = Ed25519PublicKey.from_public_bytes(raw[1:])
            if _key_id(parts[1], key).hex() == parts[2]:
                return parts[1], key
    raise Invalid("This is not an Ed25519 public key of the form name+id+key.")


def decode(text: str) -> bytes:
    try:
        return b64decode(text, validate=True)
    except ValueError:
        raise Invalid("A key, hash or signature is not valid base64.") from None


def _key_id(name: str, key: Ed25519PublicKey) -> bytes:
    return hashlib.sha256(name.encode() + b"\n" + _ED25519 + key.public_bytes_raw()).digest()[:4]
