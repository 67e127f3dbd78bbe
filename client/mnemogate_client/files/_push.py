"""Proposing what a checkout has changed. Each proposal applies as soon as it is approved."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from mnemogate_client.errors import ApiError, MnemogateError, StillWaiting
from mnemogate_client.files.checkout import Checkout
from mnemogate_client.files.layout import moves
from mnemogate_client.files.lines import Line, for_each, status_of
from mnemogate_client.files.lock import Tracked
from mnemogate_client.files.manifest import Approved, Files, download, stamps_of, uploads
from mnemogate_client.replies import Proposal, parse

_CHECKING_SECONDS = 10


def push_all(checkout: Checkout, rationale: str, authors: Sequence[str]) -> list[Line]:
    layout = checkout.layout
    moved = moves_in(checkout)
    pushing = _Push(checkout, rationale, authors, moved)
    new = (each for each in layout.new if each.path not in moved.values())
    lines = for_each([*layout.known, *new], pushing.one)
    # Checks run on the server while the other documents are sent.
    return [pushing.settled(line) for line in lines]


def moves_in(checkout: Checkout) -> dict[str, str]:
    layout, gone, new = checkout.layout, [], []
    for each in layout.known if layout.new else ():
        document = layout.document(each)
        if document and not layout.tree.has(each.path) and checkout.has_held(each):
            gone.append((each, download(checkout.client, document)[1]))
    for each in layout.new if gone else ():
        with suppress(MnemogateError, OSError):
            new.append((each, layout.files(each)))
    return moves(gone, new)


class _Push:
    def __init__(
        self, checkout: Checkout, rationale: str, authors: Sequence[str], moved: dict[str, str]
    ) -> None:
        self.checkout, self.moved = checkout, moved
        self.common = {"agent": checkout.manifest.agent, "rationale": rationale, "authors": authors}
        self.made: dict[str, Proposal] = {}

    def one(self, tracked: Tracked) -> Line | None:
        checkout, layout = self.checkout, self.checkout.layout
        document, local = layout.document(tracked), checkout.local(tracked)
        if path := self.moved.get(tracked.path):
            local = layout.files(replace(tracked, path=path))
        mine, earlier = stamps_of(local), checkout.proposal(tracked)
        if not (path or self._is_edited(tracked, document, local)):
            if earlier and earlier.is_open:
                return Line(tracked.path, f"has no edits, but {status_of(earlier)}")
            return None
        if earlier and mine == tracked.pushed and earlier.status not in ("withdrawn", "expired"):
            return _outcome(tracked.path, earlier)
        is_unknown = not tracked.version or (earlier and earlier.status == "applied")
        if document and local and is_unknown and not checkout.git:
            raise MnemogateError(
                "was not pushed, as the approved version may hold changes that it would undo. "
                "Pull first; if that refuses, move it away, pull, and make the edits again."
            )

        change = {
            "path": path or tracked.path,
            "kind": tracked.kind,
            "document": document.id if document else "",
            "moved_from": tracked.path if path else "",
            "files": uploads(local, set(local)) if local else None,
        }
        body = {
            "change": change,
            "pulled": tracked.version if document else 0,
            "revises": earlier.id if earlier and earlier.is_open else "",
        }
        try:
            proposal = parse(Proposal, checkout.client.request("checkout/push", self.common | body))
        except ApiError as error:
            if error.code == "no-change":
                return None
            raise
        if document is None:
            tracked.name, tracked.id, tracked.version, tracked.files = proposal.document, "", 0, {}
        tracked.proposal, tracked.pushed = proposal.id, mine
        checkout.keep(tracked)
        self.made[tracked.path] = proposal
        return _outcome(tracked.path, proposal)

    def settled(self, line: Line) -> Line:
        if proposal := self.made.get(line.path):
            with suppress(StillWaiting):
                client = self.checkout.client
                proposal = client.wait(proposal.id, until="checked", timeout=_CHECKING_SECONDS)
            return _outcome(line.path, proposal)
        return line

    def _is_edited(self, tracked: Tracked, document: Approved | None, local: Files) -> bool:
        checkout, mine = self.checkout, stamps_of(local)
        if document is None:
            is_free = checkout.layout.is_blank(tracked) or checkout.manifest.is_exempt(tracked.path)
            return bool(local) and mine != tracked.files and not is_free
        if not local:
            is_twin = tracked.path in checkout.layout.survey.aliases
            return bool(document.files) and (is_twin or checkout.has_held(tracked))
        if mine in (tracked.files, document.files):
            return False
        older = checkout.git and checkout.manifest.recognise(checkout.client, document.id, mine)
        # Older text that is not committed is someone's wish to go back to it.
        git = checkout.git
        return not (
            older and git and git.has_held(tracked.path) and not git.uncommitted(tracked.path)
        )


def _outcome(path: str, proposal: Proposal) -> Line:
    where = f" Review it at {proposal.url}" if proposal.is_open and proposal.url else ""
    is_sent = proposal.is_waiting or proposal.status == "applied"
    return Line(path, status_of(proposal) + where, is_sent)
