"""The judge's opinion as people see it, with its own words and how well it did in its test."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from governance.evaluation import selectors as evaluation
from governance.evaluation.models import Measurement
from governance.proposals.models import Check, Judgement, Proposal, Remark
from governance.verifiers.judge import Judge
from memory.formats.entries import Edit
from memory.workspaces.actors import Actor


@dataclass(frozen=True)
class JudgeResult:
    actor: Actor
    proposal: Proposal
    checks: Sequence[Check]
    edits: Sequence[Edit]

    @cached_property
    def check(self) -> Check | None:
        """If the judge was asked."""
        return next(
            (c for c in self.checks if c.verifier == Judge.name and "readings" in c.figures), None
        )

    @cached_property
    def measurement(self) -> Measurement | None:
        judge = self.check and self.check.figures.get("read_by")
        return evaluation.measurements(self.actor.workspace).get(judge) if judge else None

    @property
    def why_unread(self) -> str:
        if self.measurement and self.measurement.is_unfit:
            return "The judge that read this is unfit, and does not count."
        if self.check is None:
            can_ask = evaluation.judge_of(self.actor.workspace) is not None
            has_warned = any(c.findings.all() for c in self.checks if c.verifier == Judge.name)
            since = " since one warned of it" * has_warned
            return f"No judge has read this{since}." + " Run again asks one." * can_ask
        return self.check.detail or "The judge could not read a binary file in this."

    @cached_property
    def remarks(self) -> dict[str, list[Remark]]:
        """By the entry that each is about. Those about none are under the empty id."""
        found = defaultdict(list)
        for remark in (remark for each in self._judgements for remark in each.remarks.all()):
            is_placed = 0 < remark.change <= len(self.edits)
            found[self.edits[remark.change - 1].entry.id if is_placed else ""].append(remark)
        return dict(found) or self._earlier_remarks()

    def _earlier_remarks(self) -> dict[str, list[Remark]]:
        """For a warning that stands from an earlier reading, which may be of another revision."""
        earlier = Remark.objects.filter(judgement__proposal=self.proposal).exclude(quote="")
        by_quote = {each.quote: each for each in earlier}
        return {
            edit.entry.id: [each for quote, each in by_quote.items() if quote in edit.entry.body]
            for edit in self.edits
        }

    @property
    def refusal(self) -> str:
        said = (each.refusal for each in self._judgements if self.actor.is_admin)
        return next(filter(None, said), "")

    @cached_property
    def _judgements(self) -> list[Judgement]:
        keys = self.check.figures.get("answers", []) if self.check else []
        found = self.proposal.judgements.filter(key__in=keys).prefetch_related("remarks")
        return list(found) if keys else []
