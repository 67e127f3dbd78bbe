"""One pass. Each step commits with the mark that it was taken, so a second run repeats none."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from operator import itemgetter

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from governance.evaluation.chat import Unfit, wait_if_asked
from governance.learning.reflection import entries_to_remove, events, model_input, selectors
from governance.learning.reflection.actions.call_model import Outdated, answered, model_of
from governance.learning.reflection.actions.draft_proposals import KINDS, propose
from governance.learning.reflection.actions.write_records import batches, store
from governance.learning.reflection.clusters import LATEST_EPISODES, clusters_of
from governance.learning.reflection.model_output import DRAFT, EXTRACT, Lesson, Notes
from governance.learning.reflection.models import Origin, Progress, Reading, Reflection, Task
from governance.proposals.actions import propose as gate
from governance.proposals.drafts import Draft
from memory.documents import selectors as documents
from memory.errors import NotFound, Refusal
from memory.formats.entries import Kind
from memory.jobs.registry import ServiceDown
from memory.records.models import Record, RecordKind
from memory.web.outbound import CallFailed
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

#: What one pass may ask of the model and add to the queue, and what all may leave open there.
MOST_LESSONS = 3
MOST_NOTE_CALLS = 10
MOST_REMOVALS = 3
MOST_OPEN = 20
#: How long a pass waits for a model that is down. The next one reads what it has left.
LONGEST_OUTAGE = timedelta(hours=6)

_NO_MODEL = "No reflection model is set up, so it only looked for entries to merge or retire."
_UNUSABLE = "The model gave an answer of no use. {} Those episodes are read again next time."
_FULL = f"It proposes nothing while {MOST_OPEN} of its proposals for this agent are open."


def reflect(reflection_id: str) -> None:
    # The workspace can be deleted at any moment.
    with suppress(NotFound, Reflection.DoesNotExist):
        _Pass(reflection_id).run()


def give_up(reflection_id: str) -> None:
    with suppress(NotFound, Reflection.DoesNotExist):
        _Pass(reflection_id).end(Progress.FAILED, "It kept failing. The server's log says why.")


class _Pass:
    def __init__(self, reflection_id: str) -> None:
        self.row = Reflection.objects.filter(id=reflection_id, status=Progress.RUNNING)
        self.reflection = self.row.select_related("agent__workspace").get()
        self.agent = self.reflection.agent
        self.system = Actor.system(self.agent.workspace, self.reflection.correlation)
        self.answers, self.fault = 0, ""

    def run(self) -> None:
        has_model = model_of(self.system) is not None
        status, detail = Progress.COMPLETED, "" if has_model else _NO_MODEL
        try:
            if has_model:
                self._draft_lessons()
                self._take_notes()
            if self.fault:
                status, detail = Progress.FAILED, _UNUSABLE.format(self.fault)
        except CallFailed as failure:
            wait_if_asked(failure, has_progressed=self.answers > 0)
            status, detail = Progress.FAILED, f"The model could not be asked. {failure.detail}"
            if failure.retryable and timezone.now() - self.reflection.created_at < LONGEST_OUTAGE:
                self.row.update(detail=f"{detail} It tries again by itself.")
                raise ServiceDown(failure.detail, longest_pause=900) from None
        self._tidy()
        self.end(status, detail if self._has_room() else f"{detail} {_FULL}".strip())

    def end(self, status: Progress, detail: str) -> None:
        with locked(self.system.workspace):
            if self.row.update(status=status, detail=detail):
                events.ENDED.record(
                    self.system, self.agent.id, reflection=self.reflection.id, status=status
                )

    def _draft_lessons(self) -> None:
        if not any(map(self.agent.allows, KINDS.values())):
            return
        unread = {episode.id: is_missed for episode, is_missed in self._unread(Task.DRAFT)}
        # One more success beside old failures is no news.
        clusters = [
            (unread[newest], [each.episode.id for each in cluster.sample])
            for cluster in clusters_of(self.system, self.agent)
            if (newest := (cluster.failed or cluster.members)[0].episode.id) in unread
        ]
        news = [ids for _, ids in sorted(clusters, key=itemgetter(0))]
        for ids in news[
            : MOST_LESSONS - self.reflection.drafted.filter(origin=Origin.MODEL).count()
        ]:
            if not self._has_room():
                return
            read = partial(model_input.for_lesson, self.system, self.agent, ids)
            with (
                self._or_discard(Outdated),
                answered(self.system, self.agent, DRAFT, Lesson, read) as (brief, lesson),
            ):
                self._mark(brief.episodes, Task.DRAFT, lesson)
                if isinstance(lesson, Lesson) and lesson.change:
                    with self._or_discard(Refusal), transaction.atomic():
                        made = propose(self.system, self.agent, brief, lesson.change)
                        self._keep(made, Origin.MODEL)

    def _take_notes(self) -> None:
        if not any(map(self.agent.allows, (RecordKind.FACT, RecordKind.SUMMARY))):
            return
        unread = self._unread(Task.EXTRACT)[::-1]
        new = batches([episode for episode, is_missed in unread if not is_missed])
        # Each alone, since one of them may be what makes the model fail.
        missed = [[episode.id] for episode, is_missed in unread if is_missed]
        for ids in (new + missed)[:MOST_NOTE_CALLS]:
            read = partial(model_input.for_notes, self.system, self.agent, ids)
            with (
                self._or_discard(Outdated),
                answered(self.system, self.agent, EXTRACT, Notes, read) as (brief, answer),
            ):
                self._mark(brief.episodes, Task.EXTRACT, answer)
                for note in answer.notes if isinstance(answer, Notes) else ():
                    with self._or_discard(Refusal), transaction.atomic():
                        store(self.system, self.agent, note, brief.episodes)
                        self.row.update(records=F("records") + 1)

    def _tidy(self) -> None:
        if not self.agent.allows(Kind.RULEBOOK):
            return
        made = self.reflection.drafted.exclude(origin=Origin.MODEL)
        for removal in entries_to_remove.removals(self.system, self.agent):
            document = removal.document
            draft = Draft(
                rationale=removal.why,
                base_version=document.version,
                operations=[{"op": "remove", "entry": removal.entry.id}],
            )
            with suppress(Refusal), locked(self.system.workspace):
                if made.count() >= MOST_REMOVALS or not self._has_room():
                    return
                # The rationale may quote an entry, which must not have been redacted since.
                if documents.document(self.system, document.id).stamp == document.stamp:
                    self._keep(gate.propose(self.system, document.id, draft), removal.origin)

    def _unread(self, task: Task) -> list[tuple[Record, bool]]:
        """Each with whether the model has failed at it before."""
        latest = selectors.episodes(self.system, self.agent).defer("text", "metadata")
        if task is Task.DRAFT:
            latest = latest.exclude(run="")
        episodes = list(latest[:LATEST_EPISODES])
        marks = Reading.objects.filter(episode__in=episodes, task=task)
        missed = dict(marks.values_list("episode", "is_missed"))
        return [(each, each.id in missed) for each in episodes if missed.get(each.id, True)]

    def _mark(self, episodes: Sequence[Record], task: Task, answer: object) -> None:
        """A miss is marked too, or one hostile episode would use up every pass."""
        marks = (Reading(episode=episode, task=task, is_missed=True) for episode in episodes)
        Reading.objects.bulk_create(marks, ignore_conflicts=True)
        if isinstance(answer, Unfit):
            self.fault = answer.detail
            self._discard()
        else:
            Reading.objects.filter(episode__in=episodes, task=task).update(is_missed=False)
            self.answers += 1

    def _keep(self, submitted: gate.Submitted, origin: Origin) -> None:
        if not submitted.is_repeat:
            self.reflection.drafted.create(proposal=submitted.proposal, origin=origin)

    def _has_room(self) -> bool:
        waiting = selectors.open_drafts(self.system).filter(reflection__agent=self.agent)
        return waiting.count() < MOST_OPEN

    @contextmanager
    def _or_discard(self, fault: type[Exception]) -> Iterator[None]:
        try:
            yield
        except fault:
            self._discard()

    def _discard(self) -> None:
        self.row.update(discarded=F("discarded") + 1)
