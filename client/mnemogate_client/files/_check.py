"""Whether one document's files are as they were approved."""

from mnemogate_client.errors import MnemogateError
from mnemogate_client.files.checkout import Checkout
from mnemogate_client.files.folder import File
from mnemogate_client.files.layout import Layout
from mnemogate_client.files.lines import Line
from mnemogate_client.files.lock import Tracked
from mnemogate_client.files.manifest import differing, download, stamps_of

_UNAPPROVED = (
    "is not an approved document, and steers an agent. Propose it with `mnemogate-client push` "
    "or in a pull request, or list it under exempt in .mnemogate.json."
)
_RETIRED = "is not an approved document of this agent any more. Pull, which removes it."


def stray(layout: Layout, tracked: Tracked) -> Line | None:
    """For one that is no live document."""
    is_there = layout.files(tracked) and not layout.is_blank(tracked)
    if not is_there or layout.manifest.is_exempt(tracked.path):
        return None
    return Line(tracked.path, _RETIRED if tracked.id else _UNAPPROVED, ok=False)


def check_one(checkout: Checkout, allow_behind: bool, tracked: Tracked) -> Line | None:
    layout = checkout.layout
    document, local = layout.document(tracked), checkout.local(tracked)
    if document is None:
        return stray(layout, tracked)
    refuse_if_twin(checkout, tracked)
    if (moved_to := layout.moved_to(tracked)) and not allow_behind:
        raise MnemogateError(f"has been moved to {moved_to}. Pull it.")
    if (mine := stamps_of(local)) == document.files:
        return Line(tracked.path, f"is version {document.version}")

    older = checkout.manifest.recognise(checkout.client, document.id, mine) if local else None
    if older and older.barred:
        raise MnemogateError("has text that has since been revoked or restricted. Pull it.")
    if older:
        which = f"version {older.version}" if older.version else "older approved text"
        message = f"is not version {document.version}, but {which}. Pull it."
        return Line(tracked.path, message, allow_behind)
    if checkout.is_someone_elses(tracked):
        return Line(tracked.path, "is not here, and git leaves it to each person")
    if allow_behind and not (local or checkout.has_held(tracked)):
        return Line(tracked.path, "is approved, and has yet to be pulled")
    version, approved = download(checkout.client, document)
    faults = [
        f"{tracked.path_of(name)} {_difference(local.get(name), approved.get(name))}"
        for name in sorted(differing(mine, stamps_of(approved)))
    ]
    if not faults:
        return Line(tracked.path, f"is version {version}")
    advice = (
        "It passes once the edit is approved. If it has yet to be proposed, run "
        "`mnemogate-client push -m WHY`."
    )
    return Line(tracked.path, f"is not version {version}: {'; '.join(faults)}. {advice}", ok=False)


def refuse_if_twin(checkout: Checkout, tracked: Tracked) -> None:
    if first := checkout.layout.survey.aliases.get(tracked.path):
        raise MnemogateError(
            f"is the same file as {first}, and yet a document of its own, so runs get both. "
            "Push, to propose retiring it."
        )


def _difference(local: File | None, approved: File | None) -> str:
    if local is None or approved is None:
        return "is missing" if approved else "was never approved"
    if local.data == approved.data:
        return f"should {'' if approved.executable else 'not '}be executable"
    if local.data.replace(b"\r\n", b"\n") == approved.data.replace(b"\r\n", b"\n"):
        return "has other line ends (mark it -text in .gitattributes)"
    return "differs"
