"""Bundles: a signed checkpoint on the first line, then one event a line. No Django."""

import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from audit import merkle, notes
from audit.checkpoints import LogCheckpoint
from audit.errors import Invalid

FORMAT = "mnemogate-audit-bundle/1"
EPOCH_OPENED = "log.epoch_opened"


class Verified(NamedTuple):
    checkpoint: LogCheckpoint
    events: int
    #: What each restore logged: the checkpoint that it cited, and how many events it kept.
    restores: list[dict[str, Any]]


def header(note: str) -> bytes:
    """The first line of a bundle of the whole log."""
    return _line({"format": FORMAT, "checkpoint": note})


def proof_header(note: str, leaf: int, proof: Sequence[bytes]) -> bytes:
    """The first line of a bundle of one event."""
    hashes = [b64encode(each).decode() for each in proof]
    return _line({"format": FORMAT, "checkpoint": note, "leaf": leaf, "proof": hashes})


def verify(
    lines: Iterable[bytes], verifier: str, *, since: str = "", former_verifier: str = ""
) -> Verified:
    """``since`` is a checkpoint that the reader kept, which the log must extend.

    If the key has changed since then, ``former_verifier`` is the one that signed it.
    """
    rest = (line.removesuffix(b"\n") for line in lines)
    head = _read_header(next(rest, b""))
    checkpoint = LogCheckpoint.open(head["checkpoint"], verifier)
    try:
        earlier = LogCheckpoint.open(since, former_verifier or verifier) if since else None
    except Invalid as error:
        raise Invalid(
            f"The earlier checkpoint does not hold. {error} If the key has changed since, "
            "give the former one too."
        ) from None
    if "proof" not in head:
        return _verify_whole(rest, checkpoint, earlier)
    if earlier:
        raise Invalid("Only a bundle of the whole log can be held against an earlier checkpoint.")
    event = next(rest, b"")
    if next(rest, None) is not None:
        raise Invalid("The bundle holds more than the one event that it proves.")
    proof = [notes.decode(each) for each in head["proof"]]
    leaf = merkle.leaf_hash(event)
    merkle.verify_inclusion(head["leaf"], checkpoint.size, leaf, proof, checkpoint.root)
    return Verified(checkpoint, 1, [])


def _verify_whole(
    events: Iterable[bytes], checkpoint: LogCheckpoint, earlier: LogCheckpoint | None
) -> Verified:
    tree, restores = merkle.Frontier(), []
    extends = earlier is None or earlier.size == 0
    for event in events:
        tree.append(merkle.leaf_hash(event))
        if earlier and tree.size == earlier.size:
            extends = tree.root == earlier.root
        if EPOCH_OPENED.encode() in event:
            restores.append(event)
    if tree.size != checkpoint.size:
        raise Invalid(f"The bundle has {tree.size:,} events, but {checkpoint.size:,} were signed.")
    if tree.root != checkpoint.root:
        raise Invalid("The events are not those that were signed: one is altered or out of order.")
    if earlier and not extends:
        restored = " It has been restored from a backup." * (earlier.epoch < checkpoint.epoch)
        raise Invalid(f"The log does not extend the earlier checkpoint.{restored}")
    logged = [each["data"] for each in map(json.loads, restores) if each["name"] == EPOCH_OPENED]
    return Verified(checkpoint, tree.size, logged)


def _read_header(line: bytes) -> dict[str, Any]:
    try:
        head: dict[str, Any] = json.loads(line)
        is_sound = head["format"] == FORMAT and isinstance(head["checkpoint"], str)
        if "proof" in head:
            is_sound &= isinstance(head["leaf"], int)
            is_sound &= all(isinstance(each, str) for each in head["proof"])
    except (ValueError, LookupError, TypeError, RecursionError):
        is_sound = False
    if not is_sound:
        raise Invalid("This is not a Mnemogate audit bundle.")
    return head


def _line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"
