"""A pull request's changes, as proposals that wait for its merge."""

from collections.abc import Sequence
from dataclasses import dataclass
from email.utils import parseaddr
from urllib.parse import urlsplit

from django.utils import timezone

from audit.digests import keyed_digest
from governance.proposals.models import OPEN, REPORT_JOB, PullRequest
from governance.repositories.actions.propose import (
    Result,
    Sent,
    Target,
    drop,
    keep_up,
    name_authors,
    noting_refusal,
)
from governance.repositories.authors import members_named
from memory import limits
from memory.clean_input import clean_text
from memory.errors import Forbidden, Invalid
from memory.jobs.queue import enqueue
from memory.records.drafts import clean_origin
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Agent


@dataclass(frozen=True, kw_only=True)
class Branch:
    commit: str
    url: str = ""
    name: str = ""
    #: Who opened the pull request, and who wrote the commits.
    author: str = ""
    committers: Sequence[str] = ()

    def members(self, actor: Actor) -> set[str]:
        return members_named(actor.workspace, [self.author, *self.committers])


def review(
    actor: Actor,
    agent: Agent,
    branch: Branch,
    changes: Sequence[Sent],
    rationale: str,
    *,
    refused: int = 0,
) -> list[Result]:
    """``changes`` is all that the branch changes now. ``refused`` counts what it could not read."""
    with locked(actor.workspace):
        pull_request = note_commit(actor, agent, branch, _key_of(actor, branch))
        results, authors = [Result(each.path) for each in changes], branch.members(actor)
        for sent, result in zip(changes, results, strict=True):
            with noting_refusal(result):
                _propose(actor, pull_request, sent, rationale, result)
                for proposal in result.proposals:
                    name_authors(actor, proposal, authors)
        pull_request.wanted = [each.id for result in results for each in result.proposals]
        pull_request.refused = refused + sum(not each.ok for each in results)
        pull_request.save(update_fields=["wanted", "refused"])
        left = pull_request.proposals.filter(status__in=OPEN, awaits_merge=True)
        for proposal in left.exclude(id__in=pull_request.wanted):
            drop(actor, proposal, "Its branch no longer makes this change.")
        enqueue(REPORT_JOB, pull_request.id, workspace=actor.workspace_id)
    return results


def note_commit(actor: Actor, agent: Agent, branch: Branch, key: str) -> PullRequest:
    if not actor.agent and not actor.reviews_everything:
        raise Forbidden("This takes the agent's key, or a token of a reviewer of all documents.")
    most = limits.IDENTIFIER_CHARACTERS
    values = {
        "commit": branch.commit,
        "url": clean_origin(branch.url),
        "branch": clean_text(branch.name, "A branch's name", limit=most)[:most],
        "updated_at": timezone.now(),
    }
    named = branch.author or ", ".join(filter(None, (parseaddr(e)[0] for e in branch.committers)))
    first = values | {"author": clean_text(named[:most], "An author", limit=most)[:most]}
    # A later run that names nobody does not unsay who opened the pull request.
    later = first if branch.author or not key else values
    found = actor.workspace.pull_requests
    return found.update_or_create(agent=agent, key=key, defaults=later, create_defaults=first)[0]


def _key_of(actor: Actor, branch: Branch) -> str:
    try:
        is_link = urlsplit(branch.url).scheme in ("http", "https")
    except ValueError:
        is_link = False
    if branch.url and not is_link:
        raise Invalid("The pull request's link must start with http:// or https://.")
    if not (branch.url or branch.name):
        raise Invalid("Give the pull request's link, or its branch.")
    return keyed_digest(actor.workspace.digest_key, "pull-request", branch.url or branch.name)


def _propose(
    actor: Actor, pull_request: PullRequest, sent: Sent, rationale: str, result: Result
) -> None:
    target = Target.of(actor, pull_request.agent, sent)
    live, wanted = target.live.contents, target.holding(sent)
    if live.files and wanted.files:
        # Only the branch's own changes: its base may be behind, or hold unapproved text.
        wanted = live.with_edits(live.overlaid(sent.before), wanted)
    if wanted.lines == live.lines:
        result.message = "changes nothing that is not approved already"
    else:
        result.proposals.append(keep_up(actor, target, wanted, rationale, pull_request))
