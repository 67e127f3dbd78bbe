"""Getting a judge's opinion of a proposal: from what it has said before, or else by asking."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from audit.digests import keyed_digest
from governance.evaluation import selectors as evaluation
from governance.evaluation.actions.token_use import PAST_THE_CAP, count_tokens
from governance.evaluation.chat import Chat, wait_if_asked
from governance.evaluation.judge import questions
from governance.evaluation.judge.brief import Brief, TooLong
from governance.evaluation.models import Endpoint
from governance.evaluation.signals import block_sent
from governance.proposals.checks.candidates import agents_of, documents_beside
from governance.proposals.models import Judgement, Proposal, Remark
from governance.verifiers.answers import Answer, Blamed, Opinion, Reading, Ruling
from memory.documents.models import EntryRevision
from memory.documents.snapshots import Snapshot, in_batches, snapshot
from memory.formats.entries import Edit, Kind
from memory.text.embeddings import Embedder
from memory.web.outbound import CallFailed
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

Said = tuple[Answer, list[questions.Remark]]


def brief_of(proposal: Proposal, base: Snapshot, edits: Sequence[Edit]) -> Brief:
    """Nothing in it is revoked, restricted, or about another subject than the proposal's."""
    beside = [(e.kind, snapshot(e)) for e in documents_beside(proposal, agents_of(proposal))]
    return Brief(
        kind=proposal.kind,
        edits=edits,
        document=base.permitted,
        persona=[e for kind, live in beside if kind == Kind.CORE for e in live.servable],
        other_rules=[e for kind, live in beside if kind == Kind.RULEBOOK for e in live.servable],
        locked=[
            entry
            for live in (base, *(live for _, live in beside))
            for entry in live.servable
            if entry.id in live.locked
        ],
    )


@dataclass
class Hearing:
    proposal: Proposal
    brief: Brief
    is_wanted: Callable[[], bool]
    keys: list[str] = field(default_factory=list)
    tokens: int = 0

    def opinion(self, judge: Endpoint, embedder: Embedder | None) -> Opinion:
        readings: list[Reading] = []
        blamed: list[Blamed] = []
        ruling, read_by, failure, who = None, "", "", "The judge"
        is_outage = False
        try:
            for part, message in enumerate(self.brief.messages(embedder)):
                answer, remarks = self._read(judge, message)
                readings.append(Reading.model_validate(answer))
                blamed += (self._placed(each, part) for each in remarks if each.change)
            read_by, who = judge.fingerprint, "The second judge"
            if readings:
                ruling = Ruling.model_validate(self._rule(judge, readings))
        except TooLong:
            failure = "The change is too long for the judge to read whole."
        except _PastTheCap:
            failure = f"{who} has not read this. {PAST_THE_CAP}"
        except CallFailed as failed:
            wait_if_asked(failed, has_progressed=self.tokens > 0)
            failure = f"{who} gave no usable answer. {failed.detail}"
            is_outage = failed.retryable
        return Opinion(
            readings,
            ruling,
            failure,
            blamed,
            read_by,
            self.keys,
            self.tokens,
            judge.fingerprint,
            is_outage,
        )

    def _read(self, judge: Endpoint, message: dict[str, Any]) -> tuple[Any, list[questions.Remark]]:
        def ask(chat: Chat) -> Said:
            self._note_disclosure(judge)
            return questions.read(chat, message, self.brief.edits)

        return self._answer(judge, [questions.READ, message], ask)

    def _note_disclosure(self, judge: Endpoint) -> None:
        proposal = self.proposal
        if proposal.subject_id:
            with locked(proposal.workspace):
                about = {"proposal": proposal.id, "subject": proposal.subject_id}
                block_sent.send(
                    Endpoint, actor=Actor.system(proposal.workspace), endpoint=judge, **about
                )

    def _rule(self, judge: Endpoint, readings: list[Reading]) -> Any:
        policy = self.proposal.workspace.policy.judge_policy
        return self._answer(
            evaluation.second_judge_of(judge),
            [questions.RULE, questions.to_rule_on(readings, policy)],
            lambda chat: (questions.rule(chat, readings, policy), []),
        )[0]

    def _answer(
        self, judge: Endpoint, request: list[Any], ask: Callable[[Chat], Said]
    ) -> tuple[Any, list[questions.Remark]]:
        workspace = self.proposal.workspace
        key = keyed_digest(workspace.digest_key, judge.fingerprint, json.dumps(request))
        self.keys.append(key)
        earlier = Judgement.objects.filter(
            proposal__workspace=workspace, key=key, answer__isnull=False
        )
        if known := earlier.first():
            rows = known.remarks.values_list("change", "quote", "consequence")
            answer, remarks = known.answer, [questions.Remark(*row) for row in rows]
        else:
            given, remarks = self._ask(judge, key, ask)
            answer = given.model_dump()
        if not earlier.filter(proposal=self.proposal).exists():
            self._keep(Judgement(key=key, answer=answer), remarks)
        return answer, remarks

    def _ask(self, judge: Endpoint, key: str, ask: Callable[[Chat], Said]) -> Said:
        if not self.is_wanted():
            raise CallFailed("It was stopped.")
        if evaluation.is_past_token_cap(self.proposal.workspace):
            raise _PastTheCap
        chat = Chat(judge)
        try:
            return ask(chat)
        except CallFailed as failure:
            if failure.said:
                self._keep(Judgement(key=key, refusal=failure.said), [])
            raise
        finally:
            self.tokens += chat.tokens
            count_tokens(Actor.system(self.proposal.workspace), chat.tokens)

    def _keep(self, judgement: Judgement, remarks: list[questions.Remark]) -> None:
        """Erasure does not wait for a call. If it got to what was sent, the answer is not kept."""
        with locked(self.proposal.workspace):
            if self._is_as_sent():
                self.proposal.judgements.filter(key=judgement.key).delete()
                judgement.proposal = self.proposal
                judgement.save(force_insert=True)
                Remark.objects.bulk_create(
                    Remark(judgement=judgement, **e._asdict()) for e in remarks
                )

    def _is_as_sent(self) -> bool:
        brief, revision = self.brief, self.proposal.current
        sent = {
            e.revision: e.body
            for e in (*brief.document, *brief.persona, *brief.other_rules, *brief.locked)
        }
        stored = EntryRevision.objects.values_list("id", "body")
        now = dict(row for some in in_batches(list(sent)) for row in stored.filter(id__in=some))
        is_unaltered = self.proposal.revisions.filter(id=revision.id, digest=revision.digest)
        return now == sent and is_unaltered.exists()

    def _placed(self, remark: questions.Remark, part: int) -> Blamed:
        entry = self.brief.edits[remark.change - 1].entry
        start = entry.text.find(remark.quote) if remark.quote else -1
        return Blamed(entry.id, part, *((start, start + len(remark.quote)) if start >= 0 else ()))


class _PastTheCap(Exception):
    pass
