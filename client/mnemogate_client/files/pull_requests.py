"""A pull request as a proposal, and the default branch as what applies it. Both read commits."""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from mnemogate_client.clients import Client
from mnemogate_client.errors import MnemogateError
from mnemogate_client.files import lock as locks
from mnemogate_client.files._check import stray
from mnemogate_client.files.folder import Folder
from mnemogate_client.files.git import Git
from mnemogate_client.files.layout import Layout, moves
from mnemogate_client.files.lines import Line, for_each, not_governed, status_of
from mnemogate_client.files.lock import Lock, Tracked
from mnemogate_client.files.manifest import Files, Manifest, differing, download, stamps_of, uploads
from mnemogate_client.files.trees import CommitTree
from mnemogate_client.replies import Proposal

CHECKING_SECONDS = 120
_MOST_SUBJECTS = 20
_BRANCH_VARIABLES = ("GITHUB_HEAD_REF", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME")

Change = dict[str, Any]


def review(
    client: Client,
    root: Path,
    base: str,
    *,
    head: str = "HEAD",
    url: str | None = None,
    author: str | None = None,
    skills: str | None = None,
    agent: str | None = None,
) -> list[Line]:
    """Propose what the branch changes. Every line is ok only once this very change is approved."""
    git = _git_at(root)
    commit = git.commit(head)
    start = git.merge_base(git.commit(base), commit)
    if start == commit:
        # A pull request always has one, so CI that gets here has checked out the wrong thing.
        message = f"has no commit that {base} lacks, so nothing was reviewed"
        return [Line(head, message, ok=not url and base != head)]
    before, after = CommitTree(git, start), CommitTree(git, commit)
    # A branch does not get to say where the approved documents are.
    lock = _lock_in(before, skills)
    manifest = Manifest.fetch(client, agent, [each.id for each in lock.documents])
    old = Layout(before, manifest, lock)
    new = Layout(after, manifest, replace(lock, named_only=True, documents=deepcopy(old.known)))
    changes, faults = _branch_changes(old, new)
    faults += _lock_faults(old, after, skills)

    commits = [f"{start}..{commit}"]
    subjects = git.ask("log", "--no-merges", "--reverse", "--format=%s", *commits).splitlines()
    body = {
        "agent": manifest.agent,
        "commit": commit,
        "url": url,
        "branch": _branch_name(git, head, commits),
        "author": author,
        "committers": git.authors(commits),
        "rationale": "\n".join(e[:200] for e in subjects[-_MOST_SUBJECTS:]).strip()
        or "No message.",
        "changes": changes,
        "refused": len(faults),
    }
    results = client.request("checkout/review", body)["results"]
    lines = [*faults, *_outcomes(client, results, ("awaiting_merge", "applied"))]
    links = [link for result in results for link in result["proposals"]]
    if author and links and not any(link["has_member_author"] for link in links):
        lines.append(Line(author, "is no member's name or address, so any reviewer may approve"))
    if head == "HEAD":
        unsent = (e for e in git.uncommitted() if manifest.steers(e) or new.survey.covers(e))
        lines += (Line(path, "has changes that are not committed", False) for path in unsent)
    changed = {path for path, _ in before.objects.items() ^ after.objects.items()}
    return lines + not_governed(_passed_over(old, new, changed), changed & {*after.unsearched})


def merged(
    client: Client, root: Path, *, skills: str | None = None, agent: str | None = None
) -> list[Line]:
    """Apply the approved changes that HEAD holds. What it holds unapproved is put up for review."""
    git = _git_at(root)
    commit = git.commit("HEAD")
    _refuse_other_branch(git)
    tree = CommitTree(git, commit)
    lock = _lock_in(tree, skills)
    layout = Layout(tree, Manifest.fetch(client, agent, [e.id for e in lock.documents]), lock)
    changes, lines = _differences(client, git, layout)
    paths = [change["path"] for change in changes]
    body = {
        "agent": layout.manifest.agent,
        "commit": commit,
        "committers": sorted({e for path in paths for e in git.authors(["-1", commit], [path])}),
        "changes": changes,
    }
    return lines + _outcomes(
        client, client.request("checkout/merged", body)["results"], ["applied"]
    )


def _git_at(root: Path) -> Git:
    """In the wrong folder, every document would seem to be missing or untouched."""
    git = Git(Folder(root).root)
    if git.ask("rev-parse", "--show-prefix") and not (root / locks.NAME).exists():
        raise MnemogateError(
            f"Run this at the top of the repository, or in a folder that has a {locks.NAME}."
        )
    return git


def _passed_over(old: Layout, new: Layout, changed: set[str]) -> dict[str, str]:
    """What the branch changes that may steer an agent, and that no proposal covers."""
    folders = {str(folder) for path in changed for folder in PurePosixPath(path).parents}
    reasons = {
        path: why
        for path, why in new.survey.ungoverned.items()
        if path in changed or path in folders or path not in old.survey.ungoverned
    }
    for path, first in old.survey.aliases.items():
        if not new.tree.has(path) and new.tree.has(first):
            reasons[path] = f"it was only a link to {first}, which a tool may now miss"
    return reasons


def _lock_in(tree: CommitTree, skills: str | None) -> Lock:
    lock = Lock.parse(tree.read(locks.NAME))
    lock.skills = (skills or lock.skills).removeprefix("./").rstrip("/")
    return lock


def _lock_faults(old: Layout, after: CommitTree, skills: str | None) -> list[Line]:
    """Or a branch could point a document at a copy, and the next one delete the real file."""
    try:
        theirs = Layout(after, old.manifest, _lock_in(after, skills))
    except MnemogateError as error:
        return [Line(locks.NAME, str(error), ok=False)]
    was_at = {e.id: e.path for e in old.known if old.document(e) and old.tree.has(e.path)}
    return [
        Line(locks.NAME, f"may not move {e.name} from {was_at[e.id]}. Move only its file.", False)
        for e in theirs.known
        if was_at.get(e.id, e.path) != e.path
    ]


def _branch_name(git: Git, head: str, commits: Sequence[str]) -> str:
    """CI checks a commit out with no branch. Its first commit is the same from push to push."""
    from_ci = next(filter(None, map(os.environ.get, _BRANCH_VARIABLES)), "")
    first = git.ask("rev-list", "--reverse", "--first-parent", *commits).partition("\n")[0]
    return git.branch(head) or from_ci or first or git.commit(head)


def _refuse_other_branch(git: Git) -> None:
    """Running it on a branch would apply that branch's changes as if they had been merged."""
    default = git.ask("symbolic-ref", "refs/remotes/origin/HEAD").removeprefix(
        "refs/remotes/origin/"
    )
    others = [default] if default else [e for e in ("main", "master") if git.branch(e) == e]
    if others and (branch := git.branch()) and branch not in others:
        raise MnemogateError(f"Run this on the default branch, {others[0]}, and not on {branch}.")


def _branch_changes(old: Layout, new: Layout) -> tuple[list[Change], list[Line]]:
    edited: list[tuple[Tracked, Files, Files]] = []
    assert isinstance(old.tree, CommitTree)
    assert isinstance(new.tree, CommitTree)
    touched = {path for path, _ in old.tree.objects.items() ^ new.tree.objects.items()}
    was_at = {each.id: each for each in old.known if each.id}

    def compare(tracked: Tracked) -> None:
        earlier = was_at.get(tracked.id, tracked)
        is_same_place = earlier.path in old.survey.found and tracked.path in new.survey.found
        if is_same_place and not _is_touched(new, tracked, touched):
            return
        before: Files = {}
        # What could not be read before may be just what the branch mends.
        with suppress(MnemogateError):
            before = old.files(earlier) if earlier.path in old.survey.found else {}
        after = {} if new.is_blank(tracked) else new.files(tracked)
        if before != after and (after or new.document(tracked)):
            edited.append((tracked, before, after))

    faults = for_each([*filter(new.document, new.known), *_strangers(new)], compare)
    faults += (
        Line(
            path, "is a submodule that may steer an agent. Copy its files in, or exempt it.", False
        )
        for path in touched.intersection(new.tree.unsearched)
        if new.manifest.is_in_own_folder(path) and not new.manifest.is_exempt(path)
    )
    gone = [(each, before) for each, before, after in edited if not after]
    added = [(each, after) for each, before, after in edited if not (new.document(each) or before)]
    moved, contents = moves(gone, added), {each.path: after for each, after in added}
    changes = []
    for tracked, before, after in (each for each in edited if each[0].path not in moved.values()):
        path = moved.get(tracked.path)
        after = contents[path] if path else after
        names = (
            differing(stamps_of(before), stamps_of(after)) if new.document(tracked) else set(after)
        )
        changes.append(
            _change(new, tracked, path, after, names) | {"before": uploads(before, names)}
        )
    return changes, faults


def _differences(client: Client, git: Git, layout: Layout) -> tuple[list[Change], list[Line]]:
    """How the tree differs from the live documents."""
    unlike: list[tuple[Tracked, Files]] = []

    def compare(tracked: Tracked) -> Line | None:
        document, files = layout.document(tracked), layout.files(tracked)
        if stamps_of(files) == (document.files if document else {}) or layout.is_blank(tracked):
            return None
        if not (files or git.has_held(tracked.path)):
            return Line(tracked.path, "is approved, and has never been on this branch")
        unlike.append((tracked, files))
        return None

    lines = for_each([*filter(layout.document, layout.known), *_strangers(layout)], compare)
    named_only = (e for e in layout.known if e.path not in layout.survey.found)
    lines += for_each((e for e in named_only if not layout.document(e)), partial(stray, layout))
    added = [(each, files) for each, files in unlike if not layout.document(each)]
    gone = [
        (each, download(client, document)[1])
        for each, files in (unlike if added else ())
        if not files and (document := layout.document(each))
    ]
    moved, contents = moves(gone, added), {each.path: files for each, files in added}
    changes = []
    for tracked, files in (each for each in unlike if each[0].path not in moved.values()):
        document, path = layout.document(tracked), moved.get(tracked.path)
        files = contents[path] if path else files
        names = differing(stamps_of(files), document.files if document else {})
        changes.append(_change(layout, tracked, path, files, names))
    return changes, lines


def _strangers(layout: Layout) -> list[Tracked]:
    """Steering files that are no live document, whatever the lock file says of them."""
    dead = (e for e in layout.known if not layout.document(e) and e.path in layout.survey.found)
    return [*(Tracked("", layout.survey.found[e.path], e.path) for e in dead), *layout.new]


def _is_touched(layout: Layout, tracked: Tracked, touched: set[str]) -> bool:
    """Through links, a change anywhere can be a change to it."""
    is_inside = (path == tracked.path or path.startswith(f"{tracked.path}/") for path in touched)
    return any(is_inside) or bool(layout.tree.links and layout.tree.resolve(tracked.path))


def _change(
    layout: Layout, tracked: Tracked, moved_to: str | None, files: Files, names: set[str]
) -> Change:
    document = layout.document(tracked)
    return {
        "path": moved_to or tracked.path,
        "kind": tracked.kind,
        "document": document.id if document else "",
        "moved_from": tracked.path if moved_to else "",
        "files": uploads(files, names) if files else None,
    }


def _outcomes(
    client: Client, results: Sequence[Mapping[str, Any]], wanted: Sequence[str]
) -> list[Line]:
    deadline, lines = time.monotonic() + CHECKING_SECONDS, []
    for result in results:
        if result["message"]:
            lines.append(Line(result["path"], result["message"], result["ok"]))
        for link in result["proposals"]:
            proposal = _checked(client, link["id"], deadline)
            is_done = proposal.status in wanted
            where = link["url"] if is_done else f"Review it at {link['url']}"
            lines.append(Line(result["path"], f"{status_of(proposal)} {where}", is_done))
    return lines


def _checked(client: Client, proposal_id: str, deadline: float) -> Proposal:
    """An approved one is checked again if its document has moved on."""
    pause = 0.05
    while (found := client.proposal(proposal_id)).status in ("checking", "approved"):
        if time.monotonic() > deadline:
            break
        time.sleep(pause := min(pause * 1.5, 2))
    return found
