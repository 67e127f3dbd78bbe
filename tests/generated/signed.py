"""A small audit log, signed with a key that is no secret."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from audit import bundles, merkle, notes
from audit.checkpoints import LogCheckpoint

NAME = "example.org/log"
KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
VERIFIER = notes.verifier_key(NAME, KEY.public_key())


def note_for(events):
    tree = merkle.Frontier()
    for event in events:
        tree.append(merkle.leaf_hash(event))
    return notes.sign(LogCheckpoint(NAME, 1, tree.size, tree.root).text, NAME, KEY)


def bundle_of(events):
    return bundles.header(note_for(events)) + b"".join(event + b"\n" for event in events)
