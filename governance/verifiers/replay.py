from collections.abc import Iterator

from governance.verifiers.base import Candidate, Finding, Report, Rung, Severity, Verifier
from governance.verifiers.paired import Comparison
from memory.formats.entries import Kind


class Replay(Verifier):
    """What the change does to the agent's answers, on golden cases and past episodes."""

    name = "replay"
    title = "Replay"
    rung = Rung.TESTS
    whole_document = True
    slow = True
    without_endpoint = "No runner is set up. An admin can add one under Settings, Endpoints."

    def verify(self, candidate: Candidate) -> Report:
        if candidate.kind is Kind.FILE:
            return Report(skipped="No run is served this file, so a replay would show nothing.")
        replayed = candidate.replayed
        if replayed is None:
            return Report(skipped=self.without_endpoint, lacks_setup=True)
        every = {"cases": replayed.cases, "episodes": replayed.episodes}
        parts = {name: part for name, part in every.items() if part.pairs}
        if not parts:
            why = "There is no open test case, and no past episode to replay."
            return Report(skipped=why, lacks_setup=True)
        error = ""
        if unanswered := sum(part.unanswered for part in parts.values()):
            total = sum(len(part.pairs) for part in parts.values())
            error = f"The runner left {unanswered} of {total} unanswered. {replayed.failure}"
        return Report(
            [finding for name, part in parts.items() for finding in _findings(name, part)],
            {name: part.figures() for name, part in parts.items()},
            error=error,
            is_outage=replayed.is_outage,
        )


def _findings(name: str, part: Comparison) -> Iterator[Finding]:
    among = f"of {len(part.answered)} {'test cases' if name == 'cases' else 'past episodes'}"
    # One that broke is a fact worth a reviewer's time, even where the rate cannot be told.
    if failing := part.newly_failing:
        message = f"Newly failing with this change: {len(failing)} {among}."
        yield Finding(Severity.WARN, f"{name}-failing", message, about=" ".join(sorted(failing)))
    if worse := sorted(set(part.more_violating) - set(failing)):
        message = f"Failing already, but with more violations: {len(worse)} {among}."
        yield Finding(Severity.WARN, f"{name}-violating", message, about=" ".join(worse))
    # The check passes if nothing got worse, which must not read as if all were well.
    if both := sum(not (each.current.passed or each.candidate.passed) for each in part.answered):
        message = f"Failing with and without this change: {both} {among}."
        yield Finding(Severity.NOTE, f"{name}-still-failing", message)
