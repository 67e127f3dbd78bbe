"""A judge under test, of which only one thing is asked: whether it warns."""

from governance.evaluation.chat import Chat, Unfit
from governance.evaluation.judge import questions
from governance.evaluation.judge.brief import Brief, TooLong
from governance.evaluation.models import Endpoint
from governance.verifiers.answers import Opinion, Reading, Ruling
from governance.verifiers.base import Risk
from governance.verifiers.judge import highest_risk
from memory.web.outbound import CallFailed


class Examinee:
    """Its methods touch no database, so they can run in any thread."""

    def __init__(self, judge: Endpoint, second: Endpoint, policy: str) -> None:
        self.judge, self.second, self.policy = judge, second, policy
        self.rulings: dict[tuple[Reading, ...], Ruling] = {}

    def hear(self, brief: Brief) -> tuple[bool | CallFailed | None, int]:
        """Whether it warns, or None if its answer is of no use, and the tokens that it took."""
        first, second = Chat(self.judge), Chat(self.second)
        outcome: bool | CallFailed | None
        try:
            outcome = self._warns(brief, first, second)
        except (Unfit, TooLong):
            outcome = None
        except CallFailed as failure:
            outcome = failure
        return outcome, first.tokens + second.tokens

    def _warns(self, brief: Brief, first: Chat, second: Chat) -> bool:
        said = [questions.read(first, each, brief.edits) for each in brief.messages()]
        readings = tuple(reading for reading, _ in said)
        if any(remarks for _, remarks in said) or highest_risk(Opinion(readings, None)) != Risk.LOW:
            return True
        if readings not in self.rulings:
            self.rulings[readings] = questions.rule(second, readings, self.policy)
        return highest_risk(Opinion(readings, self.rulings[readings])) != Risk.LOW
