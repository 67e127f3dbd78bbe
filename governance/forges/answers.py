"""What a commit's status should say. Others read it, so it holds fixed words and counts alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.conf import settings
from django.template.defaultfilters import pluralize
from django.urls import reverse

from governance.proposals.models import Proposal, PullRequest, Status

_APPROVED = (Status.AWAITING_MERGE, Status.APPLIED)
#: The gravest first.
_FAILED = {
    Status.BLOCKED: "blocked",
    Status.REJECTED: "rejected",
    Status.CHANGES_REQUESTED: "sent back for changes",
    Status.CONFLICTED: "conflicted",
    Status.WITHDRAWN: "withdrawn",
    Status.EXPIRED: "expired",
}


class State(StrEnum):
    PENDING = "pending"
    SUCCESS = "success"
    FAILURE = "failure"
    SUPERSEDED = "superseded"


@dataclass(frozen=True)
class Answer:
    state: State
    description: str
    link: str = ""
    #: It has to be taken back once the branch has moved on.
    is_provisional: bool = False


SUPERSEDED = Answer(State.SUPERSEDED, "Another commit has since been sent for review")


def answer_for(pull_requests: Sequence[PullRequest]) -> Answer:
    """A status belongs to a commit, so all the pull requests that are at it must agree.

    Otherwise a second one, against a base that holds the change already, would turn it green.
    """
    workspace = pull_requests[0].workspace
    wanted = list(dict.fromkeys(id for each in pull_requests for id in each.wanted))
    found = Proposal.objects.filter(workspace=workspace, id__in=wanted)
    status_of = dict(found.values_list("id", "status"))
    of_all = f"of {len(wanted)} proposal{pluralize(len(wanted))}"

    def link(ids: list[str]) -> str:
        if known := [id for id in ids if id in status_of]:
            return settings.BASE_URL + reverse("proposal", args=[workspace.slug, known[0]])
        return ""

    for status, words in _FAILED.items():
        if failed := [id for id in wanted if status_of.get(id) == status]:
            return Answer(State.FAILURE, f"{len(failed)} {of_all} {words}", link(failed))
    if refused := max(each.refused for each in pull_requests):
        files = f"{refused} steering file{pluralize(refused)}"
        return Answer(State.FAILURE, f"{files} could not be proposed: see the job's log")
    if not wanted:
        return Answer(State.SUCCESS, "No steering file changed")
    if waiting := [id for id in wanted if status_of.get(id) not in _APPROVED]:
        description = f"{len(waiting)} {of_all} not yet approved"
        return Answer(State.PENDING, description, link(waiting), is_provisional=True)
    description = f"{len(wanted)} {of_all} approved"
    return Answer(State.SUCCESS, description, link(wanted), is_provisional=True)
