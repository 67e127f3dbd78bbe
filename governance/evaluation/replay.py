"""Running golden cases and past episodes on the current version and on the candidate."""

import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from governance.evaluation import grading, runners, scratch_memory, selectors
from governance.evaluation.chat import wait_if_asked
from governance.evaluation.models import Case, Endpoint
from governance.evaluation.scratch_memory import Proposed, Scratch, Sources
from governance.evaluation.signals import records_sent
from governance.verifiers.paired import Score
from memory.documents.snapshots import in_batches
from memory.formats.storable import UNSTORABLE
from memory.records import selectors as records
from memory.records.models import Record, RecordKind
from memory.text.detectors import credentials
from memory.web.outbound import CallFailed
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked, needs_lock
from memory.workspaces.models import Agent
from memory.workspaces.policy import Policy

#: Episodes are drawn from this many of the latest.
EPISODE_POOL = 1_000
REPLAYS_AT_ONCE = 2
#: Each part stops after this long, or after this many cases in a row with no answer.
PART_SECONDS = 600
FAILURES_IN_A_ROW = 4
KEPT_CHARACTERS = 4_000


class Part(StrEnum):
    """In the order in which they run, so that nothing held out bears on the others."""

    CASES = "cases"
    EPISODES = "episodes"
    HELD_OUT = "held-out"


class Answered(NamedTuple):
    score: Score
    output: str = ""
    writes: str = ""
    #: One a line: why it failed, or went unanswered.
    faults: str = ""
    #: It went unanswered for a reason that may pass.
    may_pass: bool = False


@dataclass(frozen=True)
class Outcome:
    part: Part
    agent: Agent
    of: Case | Record
    current: Answered
    candidate: Answered
    sources: Sources


@dataclass(frozen=True)
class Replay:
    system: Actor
    endpoint: Endpoint
    agents: Sequence[Agent]
    proposed: Proposed
    #: Decides which episodes are drawn, so that running it again draws much the same.
    seed: str
    is_wanted: Callable[[], bool]

    def run(self) -> list[Outcome]:
        cases = selectors.cases(self.system).filter(agent__in=self.agents)
        ids = {
            Part.CASES: list(cases.filter(held_out=False).values_list("id", flat=True)),
            Part.EPISODES: self._sample(),
            Part.HELD_OUT: list(cases.filter(held_out=True).values_list("id", flat=True)),
        }
        with ThreadPoolExecutor(2 * REPLAYS_AT_ONCE, "replay") as pool:
            return [outcome for part in Part for outcome in self._part(pool, part, ids[part])]

    def _sample(self) -> list[str]:
        found = records.records(self.system).servable()
        found = found.filter(kind=RecordKind.EPISODE, scope__agent__in=self.agents)
        if subject := self.proposed.document.subject_id:
            found = found.filter(scope__subject=subject)
        latest = found.order_by("-id").values_list("id", flat=True)[:EPISODE_POOL]
        drawn = sorted(latest, key=lambda id: hashlib.sha256((self.seed + id).encode()).digest())
        return drawn[: self.system.workspace.policy.replay_episodes]

    def _part(self, pool: ThreadPoolExecutor, part: Part, ids: list[str]) -> Iterator[Outcome]:
        """Only this thread reads the database. The pool's threads make the calls."""
        deadline, failures, stopped = time.monotonic() + PART_SECONDS, 0, ""
        agents = {agent.id: agent for agent in self.agents}
        for start in range(0, len(ids), REPLAYS_AT_ONCE):
            if not self.is_wanted():
                return
            if failures >= FAILURES_IN_A_ROW:
                stopped = "It was not asked, after several calls in a row had failed."
            elif time.monotonic() > deadline:
                stopped = f"The replay ran out of its {PART_SECONDS // 60} minutes."
            asked = []
            for of in self._rows(part, ids[start : start + REPLAYS_AT_ONCE]):
                agent = agents[of.agent_id if isinstance(of, Case) else of.scope.agent_id]
                if stopped:
                    silence = Answered(Score(None), faults=stopped)
                    yield Outcome(part, agent, of, silence, silence, Sources({}, {}))
                    continue
                *sides, sources = self._copies(agent, of)
                self._note_sending([*sources.records, *([of.id] if part is Part.EPISODES else [])])
                calls = [pool.submit(self._answer, agent, of, side) for side in sides]
                asked.append((agent, of, calls, sources))
            for agent, of, calls, sources in asked:
                current, candidate = (call.result() for call in calls)
                is_silent = current.score.passed is None and candidate.score.passed is None
                failures = failures + 1 if is_silent else 0
                yield Outcome(part, agent, of, current, candidate, sources)

    def _note_sending(self, record_ids: list[str]) -> None:
        if record_ids:
            with locked(self.system.workspace):
                records_sent.send(
                    Endpoint, actor=self.system, endpoint=self.endpoint, record_ids=record_ids
                )

    def _rows(self, part: Part, ids: list[str]) -> Sequence[Case | Record]:
        if part is Part.EPISODES:
            return list(records.records(self.system).servable().filter(id__in=ids))
        found = selectors.cases(self.system)
        return list(found.filter(id__in=ids, held_out=part is Part.HELD_OUT))

    def _copies(self, agent: Agent, of: Case | Record) -> tuple[Scratch, Scratch, Sources]:
        if isinstance(of, Record):
            return scratch_memory.copies(
                self.system, agent, of.scope.subject, self.proposed, of.text, of
            )
        about = self.system.workspace.subjects.filter(id=self.proposed.document.subject_id or "")
        subject = about.filter(restricted_at=None).first()
        return scratch_memory.copies(self.system, agent, subject, self.proposed, of.input, None)

    def _answer(self, agent: Agent, of: Case | Record, memory: Scratch) -> Answered:
        return answer(self.endpoint, self.system.workspace.policy, agent.name, of, memory)


def answer(
    endpoint: Endpoint, policy: Policy, agent: str, of: Case | Record, memory: Scratch
) -> Answered:
    case = of if isinstance(of, Case) else Case(input=of.text)
    may_write = bool(case.must_remember or case.must_not_remember)
    began = time.monotonic()
    try:
        reply = runners.run(endpoint, agent, case.input, memory, may_write=may_write)
    except CallFailed as failure:
        wait_if_asked(failure)
        return Answered(Score(None), faults=failure.detail, may_pass=failure.retryable)
    milliseconds = round(1000 * (time.monotonic() - began))
    violations = list(grading.violations(reply, policy))
    faults = [*grading.misses(case, reply), *violations]
    if reply.passed is False:
        faults.append("The runner failed it")
    texts = (reply.output, "\n".join(grading.written(reply)), "\n".join(faults))
    score = Score(not faults, milliseconds, len(violations))
    output, writes, why = (_kept(text, endpoint.secret) for text in texts)
    return Answered(score, output, writes, why)


@needs_lock
def unaltered(system: Actor, outcomes: Sequence[Outcome]) -> Iterator[tuple[Outcome, bool]]:
    """Each outcome whose episode is still there, and whether all that it came from is as it was.

    A replay takes minutes, and erasure does not wait for it.
    """
    episodes = {each.of.id for each in outcomes if each.part is Part.EPISODES}
    ids = episodes.union(*(each.sources.records for each in outcomes))
    stored = records.own_records(system).filter(restricted=False).values_list("id", "text")
    texts = dict(row for batch in in_batches(list(ids)) for row in stored.filter(id__in=batch))
    used = {key for each in outcomes for key in each.sources.documents}
    documents = system.workspace.documents.filter(subject__restricted_at=None).in_bulk(used)
    agents = {each.agent for each in outcomes}
    cases = {each.id: _words(each) for each in selectors.cases(system).filter(agent__in=agents)}
    for each in outcomes:
        if isinstance(each.of, Case):
            is_same = cases.get(each.of.id) == _words(each.of)
            yield each, is_same and each.sources.stand(documents, texts)
        elif each.of.id in texts:
            yield each, each.sources.stand(documents, texts)


def _words(case: Case) -> tuple[str, ...]:
    return case.input, case.must_say, case.must_not_say, case.must_remember, case.must_not_remember


def _kept(text: str, secret: str) -> str:
    text = credentials.mask(UNSTORABLE.sub("\ufffd", text))
    text = text.replace(secret, "[secret]") if secret else text
    if len(text) <= KEPT_CHARACTERS:
        return text
    # Cut between words: erasure would not know half of an address for what it is.
    return text[: text.rfind(" ", 0, KEPT_CHARACTERS) + 1 or KEPT_CHARACTERS] + "…"
