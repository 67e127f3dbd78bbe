from collections import Counter
from collections.abc import Iterable

from django.urls import reverse

from governance.drift.alarms import selectors
from governance.drift.models import AlarmKind
from governance.notifications.topics import Line, Topic, digest_lines
from memory.workspaces.actors import Actor

ALARMS = {kind.value: Topic(f"alarm.{kind}", f"Alarm: {kind.label.lower()}") for kind in AlarmKind}


@digest_lines
def _open_alarms(actor: Actor) -> Iterable[Line]:
    if actor.is_reviewer:
        link = reverse("drift-alarms", args=[actor.workspace.slug])
        for kind, count in Counter(
            selectors.unanswered(actor).values_list("kind", flat=True)
        ).items():
            yield Line(f"{ALARMS[kind].title} ({count} not acknowledged).", link)
