"""What people and programs are told about the queue."""

from collections.abc import Iterator

from django.db.models import Count, Min, Q
from django.template.defaultfilters import pluralize
from django.utils.timesince import timesince

from governance.notifications.topics import Audience, Line, Topic, digest_lines
from governance.proposals import selectors
from governance.proposals.models import Proposal, Status
from governance.proposals.selectors import queue
from governance.verifiers.base import Risk
from memory.workspaces.actors import Actor

_BECAME = {
    status: Topic(f"proposal.{status}", headline)
    for status, headline in {
        Status.PENDING: "A proposal waits for review",
        Status.BLOCKED: "A proposal was blocked",
        Status.CHANGES_REQUESTED: "Changes to a proposal were requested",
        Status.CONFLICTED: "A proposal conflicts with the live document",
        Status.ON_TRIAL: "A proposal went on trial",
        Status.AWAITING_MERGE: "A proposal is approved, and waits for its branch to be merged",
        Status.APPLIED: "A proposal was applied",
        Status.REJECTED: "A proposal was rejected",
        Status.WITHDRAWN: "A proposal was withdrawn",
        Status.EXPIRED: "A proposal has expired",
    }.items()
}
ASSIGNED = Topic("proposal.assigned", "A proposal was assigned")
EXPIRING = Topic("proposal.expiring", "A proposal will soon expire")
DISPUTED = Topic(
    "proposal.disputed", "A second reviewer would not have approved", audience=Audience.ADMINS
)
PAUSED = Topic("agent.paused", "An agent's pace jumped, so it is paused", audience=Audience.ADMINS)


def status_changed(actor: Actor, proposal: Proposal) -> None:
    if topic := _BECAME.get(Status(proposal.status)):
        is_urgent = proposal.status == Status.PENDING and proposal.risk == Risk.HIGH
        tell(topic, actor, proposal, urgent=is_urgent)


def tell(
    topic: Topic,
    actor: Actor,
    proposal: Proposal,
    *,
    urgent: bool = False,
    people: list[str] | None = None,
) -> None:
    topic.announce(
        actor,
        proposal.id,
        link=proposal.get_absolute_url(),
        document=proposal.document_id or "",
        urgent=urgent,
        people=people,
        risk=proposal.risk,
        revision=proposal.current.number,
    )


@digest_lines
def _what_waits(actor: Actor) -> Iterator[Line]:
    link = actor.workspace.get_absolute_url()
    waiting = queue.waiting_for(actor).aggregate(
        all=Count("id"),
        high=Count("id", filter=Q(risk=Risk.HIGH)),
        expiring=Count("expires_at"),
        oldest=Min("created_at"),
    )
    if count := waiting["all"]:
        age = timesince(waiting["oldest"], depth=1).replace("\xa0", " ")
        yield Line(
            f"{count} proposal{pluralize(count, ' waits,s wait')} for you, for up to {age}", link
        )
    if count := waiting["high"]:
        yield Line(f"{count} {pluralize(count, 'is,are')} high risk", f"{link}?risk=high")
    if count := waiting["expiring"]:
        yield Line(f"{count} will expire within days", link)
    if count := selectors.second_reviews(actor).count():
        yield Line(f"{count} decision{pluralize(count)} to review again", link)
    if actor.reviews_everything and (count := selectors.pauses(actor).count()):
        yield Line(f"{count} agent{pluralize(count, ' is,s are')} paused", link)
