"""Putting the approved text back, so that what nobody has reviewed does not steer the next run."""

from datetime import UTC, datetime
from functools import partial
from urllib.parse import quote

from mnemogate_client.files._pull import put_in_place
from mnemogate_client.files.checkout import Checkout
from mnemogate_client.files.folder import File
from mnemogate_client.files.lines import Line, for_each
from mnemogate_client.files.lock import Tracked
from mnemogate_client.files.manifest import Files, differing, download, stamps_of

_KEPT_IN = ".mnemogate/edits"
_LONGEST_NAME = 200


def restore_all(checkout: Checkout) -> list[Line]:
    kept_in = f"{_KEPT_IN}/{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    restore, layout = partial(_restore, checkout, kept_in), checkout.layout
    lines = for_each(filter(layout.document, layout.known), restore)
    # What only an edit included is none of our business once that edit is gone.
    layout = checkout.look_again()
    unapproved = (each for each in (*layout.known, *layout.new) if not layout.document(each))
    return lines + for_each(unapproved, restore)


def _restore(checkout: Checkout, kept_in: str, tracked: Tracked) -> Line | None:
    layout = checkout.layout
    document, local = layout.document(tracked), checkout.local(tracked)
    if tracked.path in layout.survey.aliases or layout.is_blank(tracked):
        return None
    if document is None and (tracked.path not in layout.survey.found or not local):
        checkout.forget(tracked)
        return None
    if document is None and tracked.path in layout.survey.included:
        return Line(tracked.path, "stays, unapproved: it may be more than a rule file", ok=False)
    if document and stamps_of(local) == document.files:
        return None

    version, approved = download(checkout.client, document) if document else (0, {})
    names = differing(stamps_of(local), stamps_of(approved))
    edits = {
        name: local[name]
        for name in names & local.keys()
        if local[name].stamp != tracked.files.get(name)
    }
    _keep_copies(checkout, kept_in, tracked, edits)
    put_in_place(checkout, tracked, local, approved, names)
    message = f"is version {version} again" if document else "is removed, as it is not approved"
    # The proposal stands by itself now, and the next edit must not replace it.
    checkout.forget(tracked)
    if document:
        checkout.keep(
            Tracked(
                document.name,
                document.kind,
                tracked.path,
                document.id,
                version,
                files=stamps_of(approved),
            )
        )
    return Line(tracked.path, message + (f". The edit is kept in {kept_in}" if edits else ""))


def _keep_copies(checkout: Checkout, kept_in: str, tracked: Tracked, files: Files) -> None:
    """Under names that no tool reads, in a folder that git ignores."""
    for name, file in files.items():
        flat = quote(tracked.path_of(name), safe=" ")
        if len(flat) > _LONGEST_NAME:
            flat = f"{File(flat.encode()).stamp[:8]}-{flat[-_LONGEST_NAME:]}"
        checkout.folder.write(f"{_KEPT_IN}/.gitignore", File(b"*\n"))
        checkout.folder.write(f"{kept_in}/{flat}.edit", File(file.data))
