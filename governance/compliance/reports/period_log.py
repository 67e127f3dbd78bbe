"""The events that a report is made from, live or archived."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date, datetime

from audit.models import Event
from governance.compliance.activity import selectors
from governance.compliance.activity.scan import Scan
from memory.workspaces.actors import Actor
from memory.workspaces.selectors import actor_names

#: What the report lists, if it happened in the period.
_LISTED = (
    "proposal.applied proposal.on_trial trial.started finding.waived policy.changed "
    "entry.revoked entry.redacted agent.suspended agent.resumed key.revoked check_key.revoked "
    "data.redacted data.erased document.erased request.purging log.epoch_opened"
)
#: What explains those, whenever it happened.
_BACKGROUND = (
    "proposal.opened proposal.revised proposal.redacted decision.approve decision.reject "
    "decision.request_changes decision.voided"
)
REQUEST_STEPS = tuple(
    f"request.{step}"
    for step in ("opened", "identity_noted", "extended", "chosen", "running", "refused", "lifted")
)


class PeriodLog:
    """The whole log is read, as a change's approval may precede the period and its erasure follow.

    Only the kinds above are kept, which come at the pace of people and not of agents.
    """

    def __init__(self, actor: Actor, since: date, until: date) -> None:
        self.actor, self.since, self.until = actor, since, until
        scan = Scan(
            selectors.Search(actor.workspace_id, selectors.visible(actor)),
            names={*_LISTED.split(), *_BACKGROUND.split(), *REQUEST_STEPS},
            is_bounded=False,
        )
        self._events = list(scan)[::-1]
        self.unread = scan.unread
        self._by_target = defaultdict(list)
        for event in self._events:
            self._by_target[event.target].append(event)
        self._names = actor_names(actor, {event.actor for event in self._events})
        self._cut = {key: event.at for event in self._events for key in _cut_by(event)}

    def ever(self, *names: str) -> list[Event]:
        """Oldest first."""
        return [event for event in self._events if event.name in names]

    def during(self, *names: str) -> list[Event]:
        return [event for event in self.ever(*names) if self.covers(event)]

    def covers(self, event: Event) -> bool:
        return self.since <= event.at.date() <= self.until

    def on(self, target: str, *names: str) -> list[Event]:
        return [event for event in self._by_target.get(target, ()) if event.name in names]

    def name(self, actor_id: str) -> str:
        if actor_id not in self._names:
            self._names |= actor_names(self.actor, [actor_id])
        return self._names[actor_id]

    def names(self, actor_ids: Iterable[str]) -> list[str]:
        return [self.name(each) for each in dict.fromkeys(actor_ids)]

    def last_redacted(self, ids: Collection[str]) -> datetime | None:
        """When words were last cut from any of these rows, by a redaction or an erasure."""
        return max((self._cut[each] for each in ids if each in self._cut), default=None)


def _cut_by(event: Event) -> list[str]:
    match event.name:
        case "entry.redacted":
            return [event.data["revision"]]
        case "proposal.redacted" | "data.redacted":
            return [event.target]
        case "data.erased" if event.data["how"] == "redacted":
            return list(event.data["items"])
    return []
