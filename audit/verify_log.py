"""Checking every sealed event against the tree, and the tree against its signed checkpoints."""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from audit import archive, merkle, read_log, sealer, signing_key
from audit.checkpoints import LogCheckpoint
from audit.errors import Invalid
from audit.hashes import StoredHashes
from audit.models import Event, Log

Visit = Callable[[dict[str, Any]], None]


class LogCheck:
    """Run it inside ``archiving.standing_still``. ``visit`` is given each sound event in order."""

    def __init__(self, workspace_id: str, visit: Visit) -> None:
        self._workspace_id, self._visit = workspace_id, visit
        #: Set once every event that it signs has been looked at.
        self.checkpoint: LogCheckpoint | None = None

    def faults(self) -> Iterator[str]:
        try:
            # It refuses a bad signature, and a log that is behind its outside checkpoint.
            sealer.seal(self._workspace_id)
            log = Log.objects.get(workspace=self._workspace_id)
            checkpoint, _ = sealer.signed_tree(log, signing_key.verifier_key(self._workspace_id))
            yield from self._walk(checkpoint)
            yield from self._strays()
            self.checkpoint = checkpoint
        except Invalid as error:
            yield str(error)
        except (ValueError, TypeError, OverflowError):
            yield "An event holds a value that cannot be read."

    def _walk(self, checkpoint: LogCheckpoint) -> Iterator[str]:
        tree, stored = merkle.Frontier(), iter(StoredHashes(self._workspace_id))
        for number, line in enumerate(read_log.sealed(self._workspace_id, 0, checkpoint.size)):
            leaf, *parents = tree.append(next(stored))
            if parents != list(islice(stored, len(parents))):
                raise Invalid(
                    f"The tree's hashes have been altered, at or before event {number:,}."
                )
            if line is None:
                yield f"Event {number:,} has been removed."
            elif not line or merkle.leaf_hash(line) != leaf:
                yield f"Event {number:,} has been altered, or another has been put in its place."
            else:
                self._visit(json.loads(line))
        if tree.root != checkpoint.root:
            raise Invalid("The tree's hashes are not those that were signed.")

    def _strays(self) -> Iterator[str]:
        events = Event.objects.filter(workspace=self._workspace_id)
        # In this order, since a sealer may be at work: the log only grows.
        last = events.filter(leaf__gte=0).order_by("-leaf").values_list("leaf", flat=True).first()
        log = Log.objects.get(workspace=self._workspace_id)
        size = LogCheckpoint.unverified(log.checkpoint).size if log.checkpoint else 0
        early = events.filter(leaf__lt=archive.archived(self._workspace_id))
        if early.exists() or (last is not None and last >= size):
            yield "An event claims a place in the log that was never signed."
