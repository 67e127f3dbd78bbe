"""The part of replay and of the judge that calls endpoints, and the results that it leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from governance.evaluation import replay
from governance.evaluation import selectors as evaluation
from governance.evaluation.models import Case, Endpoint
from governance.evaluation.replay import Outcome, Part
from governance.evaluation.scratch_memory import Proposed
from governance.proposals.checks import judge, schedule
from governance.proposals.checks.candidates import agents_of, proposed_by
from governance.proposals.models import Attempt, Check, Proposal, ReplayResult
from governance.verifiers.answers import Replayed
from governance.verifiers.base import Candidate
from governance.verifiers.judge import Judge
from governance.verifiers.paired import Comparison, Pair
from governance.verifiers.replay import Replay
from memory.documents.snapshots import snapshot
from memory.formats.entries import Kind
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock


class NotSent(Exception):
    """The change may not leave, so the check cannot tell."""


@dataclass(frozen=True)
class Calls:
    proposal: Proposal
    check: Check

    def gather(self, candidate: Candidate) -> tuple[Candidate, list[Outcome]]:
        """The candidate, with whatever the check's endpoint has to say of it."""
        system = Actor.system(self.proposal.workspace)
        endpoint = evaluation.endpoint_for(system, self.check.verifier)
        if endpoint is None or (self.check.verifier == Replay.name and candidate.kind == Kind.FILE):
            return candidate, []
        self._refuse_if_restricted(candidate)
        if self.check.verifier == Judge.name:
            brief = judge.brief_of(self.proposal, snapshot(self.proposal.document), candidate.edits)
            hearing = judge.Hearing(self.proposal, brief, self.are_wanted)
            opinion = hearing.opinion(endpoint, candidate.embedder)
            return replace(candidate, opinion=opinion), []
        assert self.check.verifier == Replay.name
        outcomes = self._replay(system, endpoint, proposed_by(self.proposal, candidate.merged))
        return replace(candidate, replayed=_for_agents(outcomes)), outcomes

    def are_wanted(self) -> bool:
        """Not after a new revision, a redaction, a withdrawal or a fresh start of the checks."""
        current = Proposal.objects.filter(id=self.proposal.id).values("current")
        return schedule.unanswered().filter(id=self.check.id, revision__in=current).exists()

    def _replay(self, system: Actor, endpoint: Endpoint, proposed: Proposed) -> list[Outcome]:
        agents, seed = agents_of(self.proposal), self.proposal.current.digest_key
        return replay.Replay(system, endpoint, agents, proposed, seed, self.are_wanted).run()

    def _refuse_if_restricted(self, candidate: Candidate) -> None:
        subject, restricted = self.proposal.subject, snapshot(self.proposal.document).restricted
        touches_one = any(edit.entry.id in restricted for edit in candidate.edits)
        if touches_one or (subject and subject.restricted_at):
            raise NotSent("It concerns data that is restricted, which is sent nowhere.")


@needs_lock
def store_results(proposal: Proposal, check: Check, outcomes: Sequence[Outcome]) -> None:
    """Where erasure got to a result's sources, only its score is kept."""
    is_as_tested = Proposal.objects.filter(
        id=proposal.id, current__digest=proposal.current.digest
    ).exists()
    results, attempts = [], []
    for outcome, is_unaltered in replay.unaltered(Actor.system(proposal.workspace), outcomes):
        of, has_words = outcome.of, is_as_tested and is_unaltered
        result = ReplayResult(
            run_by=check, part=outcome.part, agent=outcome.agent, is_withheld=not has_words
        )
        if isinstance(of, Case):
            result.input, result.subject_id = of.input if has_words else "", proposal.subject_id
        else:
            result.episode, result.subject_id = of, of.scope.subject_id
        results.append(result)
        for is_candidate, side in enumerate([outcome.current, outcome.candidate]):
            kept = side if has_words else replay.Answered(side.score)
            attempts.append(
                Attempt(
                    result=result,
                    is_candidate=bool(is_candidate),
                    output=kept.output,
                    writes=kept.writes,
                    faults=kept.faults,
                    **kept.score._asdict(),
                )
            )
    check.replay_results.all().delete()
    ReplayResult.objects.bulk_create(results)
    Attempt.objects.bulk_create(attempts)


def _for_agents(outcomes: Sequence[Outcome]) -> Replayed:
    """All that the check's status, findings and figures are made from: nothing held out."""
    shown = [each for each in outcomes if each.part is not Part.HELD_OUT]

    def compared(part: Part) -> Comparison:
        found = (each for each in shown if each.part is part)
        return Comparison([Pair(o.of.id, o.current.score, o.candidate.score) for o in found])

    sides = (side for each in shown for side in (each.current, each.candidate))
    failure = next((side.faults for side in sides if side.score.passed is None), "")
    # A case or two that fail among answered ones would only fail again.
    silent = [each.current.may_pass and each.candidate.may_pass for each in shown]
    is_outage = any(silent[-1:]) or sum(silent) >= replay.FAILURES_IN_A_ROW
    return Replayed(compared(Part.CASES), compared(Part.EPISODES), failure, is_outage)
