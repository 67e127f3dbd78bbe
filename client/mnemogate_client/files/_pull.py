"""Writing what is approved, and never over an edit that is not."""

from collections.abc import Sequence
from dataclasses import replace

from mnemogate_client.errors import MnemogateError
from mnemogate_client.files._check import refuse_if_twin
from mnemogate_client.files.checkout import Checkout
from mnemogate_client.files.lines import Line, status_of
from mnemogate_client.files.lock import Stamps, Tracked
from mnemogate_client.files.manifest import Approved, Files, differing, download, stamps_of


def wanted(checkout: Checkout, names: Sequence[str]) -> list[Tracked]:
    if names and not checkout.lock.documents:
        checkout.lock.named_only = True
    if names:
        return [_named(checkout, *each.split("=", 1)) for each in names]
    layout, listed = checkout.layout, checkout.lock.documents
    known = [e for e in layout.known if not checkout.lock.named_only or e in listed]
    known = [each for each in known if not checkout.is_someone_elses(each)]
    taken = {each.path for each in layout.known}
    former = (replace(layout.placed(e), files=e.files) for e in checkout.manifest.former)
    # With nothing remembered of it, only the very bytes show a file to be a retired document.
    left = (e for e in former if e.path not in taken and e.path in layout.survey.found)
    return [*known, *(each for each in left if stamps_of(layout.files(each)) == each.files)]


def pull_one(checkout: Checkout, tracked: Tracked) -> Line | None:
    document, local = checkout.layout.document(tracked), checkout.local(tracked)
    if document is None and checkout.manifest.is_exempt(tracked.path):
        checkout.forget(tracked)
        return None
    if document is None and not tracked.id:
        return _unapproved(checkout, tracked, local)
    if document:
        refuse_if_twin(checkout, tracked)
        _follow_move(checkout, tracked, local)
    mine = stamps_of(local)
    version, approved = (0, {}) if document is None else (document.version, local)
    if document and mine != document.files:
        version, approved = download(checkout.client, document)
    theirs, proposal = stamps_of(approved), checkout.proposal(tracked)
    # What was pushed and applied is on the server, whatever it was merged with.
    before = tracked.pushed if proposal and proposal.status == "applied" else tracked.files
    # Of a document that is wholly absent, nothing can be lost.
    if not local or (
        document
        and mine not in (before, theirs)
        and _was_approved(checkout, tracked, document, mine)
    ):
        before = mine
    edited, moved, unlike = (
        differing(*each) for each in ((mine, before), (theirs, before), (mine, theirs))
    )
    if document is None and edited:
        raise MnemogateError("was retired, and has local edits. Delete it when you are done.")
    if clashes := edited & moved & unlike:
        raise MnemogateError(
            f"left as it is: {_listed(tracked, clashes)} has local edits that are not "
            "approved. Push them, or move the file away and pull again."
        )
    put_in_place(checkout, tracked, local, approved, moved & unlike)

    if document is None:
        checkout.forget(tracked)
        return (
            Line(tracked.path, "removed: it is no longer an approved document") if local else None
        )
    tracked.name, tracked.id, tracked.version, tracked.files = (
        document.name,
        document.id,
        version,
        theirs,
    )
    if proposal is None or not proposal.is_open:
        tracked.proposal, tracked.pushed = "", {}
    checkout.keep(tracked)
    message = f"{'pulled' if moved & unlike else 'at'} version {version}"
    if tracked.kind == "skill" and not approved:
        message = "is stopped, so none of its files is approved"
    if kept := unlike - moved:
        message += f", with local edits in {_listed(tracked, kept)}"
    return Line(tracked.path, message + (f" ({status_of(proposal)})" if proposal else ""))


def put_in_place(
    checkout: Checkout, tracked: Tracked, local: Files, approved: Files, names: set[str]
) -> None:
    """Make these of its files as they are in ``approved``, removing first."""
    folder = checkout.folder
    for path in (tracked.path_of(name) for name in names - local.keys()):
        if folder.locate(path).is_file():
            raise MnemogateError(f"left as it is: {path} is in the way. Move it, and pull again.")
    for name in sorted(names, key=lambda name: (name in approved, name)):
        if name in approved:
            folder.write(tracked.path_of(name), approved[name])
        else:
            # The agent may expect the folder that held the document.
            folder.remove(tracked.path_of(name), keep=tracked.path.rpartition("/")[0])


def _named(checkout: Checkout, name: str, path: str = "") -> Tracked:
    layout, path = checkout.layout, path.removeprefix("./").rstrip("/")
    alike = [each for each in layout.live.values() if name in (each.id, each.name)]
    if len(alike) != 1:
        # A subject's block is not listed, and the server knows which of two names is meant.
        found = checkout.client.document(name)
        unlisted = Approved(found.id, found.name, found.kind, found.version, found.path, {})
        alike = [layout.live.setdefault(found.id, unlisted)]
    known = next((each for each in layout.known if layout.document(each) is alike[0]), None)
    if known is None:
        layout.known.append(known := layout.placed(alike[0], path))
    elif path and path != known.path:
        if known in checkout.lock.documents and checkout.local(known):
            raise MnemogateError(f"{name} is at {known.path}. Move or delete that first.")
        known.path = path
    return known


def _was_approved(checkout: Checkout, tracked: Tracked, document: Approved, mine: Stamps) -> bool:
    """A merge brings approved text that no pull has noted. Outside git, older text is an edit."""
    found = checkout.manifest.recognise(checkout.client, document.id, mine)
    return bool(found and (checkout.git or (found.version or 0) > tracked.version))


def _follow_move(checkout: Checkout, tracked: Tracked, local: Files) -> None:
    if path := checkout.layout.moved_to(tracked):
        put_in_place(checkout, replace(tracked, path=path), {}, local, set(local))
        put_in_place(checkout, tracked, local, {}, set(local))
        tracked.path = path


def _unapproved(checkout: Checkout, tracked: Tracked, local: Files) -> Line | None:
    proposal = checkout.proposal(tracked)
    if not local and not (proposal and proposal.is_open):
        checkout.forget(tracked)
        return None
    return Line(tracked.path, status_of(proposal) if proposal else "is not an approved document")


def _listed(tracked: Tracked, names: set[str]) -> str:
    return ", ".join(map(tracked.path_of, sorted(names)))
