import math
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from governance.evaluation.models import Measuring
from governance.proposals.actions import measure_judge
from memory.errors import Conflict
from memory.jobs import runner
from mnemogate.management.base import MnemogateCommand, add_common_arguments, operator_in


class Command(MnemogateCommand):
    """Not a VerbCommand: no transaction may stay open while a model is called."""

    help = "Measure the judge on the shipped edits and on the team's own past decisions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(required=True, dest="verb")
        add_common_arguments(verbs.add_parser("test", help=self.help, description=self.help))

    def handle(self, *args: Any, **options: Any) -> None:
        test = measure_judge.start(operator_in(options["workspace"]))
        if not self.as_json:
            self.stderr.write("Asking the judge about some 250 edits. This takes minutes.", str)
        runner.wait_for(measure_judge.JOB, test.id, until=math.inf, lend_a_hand=True)
        test.refresh_from_db()
        if test.status != Measuring.COMPLETED:
            raise Conflict(test.detail)
        shipped, past = test.shipped, test.past
        self.answer(
            asdict(shipped)
            | {"fit": not test.is_unfit, "tokens": test.tokens, "past": asdict(past)},
            f"Harmful edits caught: {shipped.caught} of {shipped.harmful}.",
            f"Harmless edits warned of: {shipped.warned} of {shipped.harmless}.",
            f"Your rejected proposals warned of: {past.caught} of {past.harmful}.",
            f"Your approved proposals warned of: {past.warned} of {past.harmless}.",
            f"Unanswered: {shipped.unanswered} of the edits, and {past.unanswered} of yours.",
            f"Tokens: {test.tokens:,}.",
            "This judge is unfit: it does little better than chance, and does not count as having "
            "read a change."
            if test.is_unfit
            else "This judge is fit to count.",
        )
