from collections.abc import Iterator, Sequence

from governance.verifiers.answers import Opinion, Reading
from governance.verifiers.base import Candidate, Finding, Report, Risk, Rung, Severity, Verifier


class Judge(Verifier):
    """A model's opinion. Risk is the highest that any finding gives, so it can only raise it."""

    name = "judge"
    title = "Judge"
    rung = Rung.OPINION
    slow = True
    without_endpoint = (
        "No judge was set up when this was checked. An admin can add one under Settings, Judge."
    )

    def verify(self, candidate: Candidate) -> Report:
        opinion = candidate.opinion
        if opinion is None:
            return Report(skipped=self.without_endpoint, lacks_setup=True)
        if not (opinion.readings or opinion.failure):
            return Report(skipped="Only blank lines change.")
        binary = [entry.id for _, entry in candidate.written() if entry.blob is not None]
        figures = {
            "readings": [reading.model_dump() for reading in opinion.readings],
            "ruling": opinion.ruling and opinion.ruling.model_dump(),
            "asked": opinion.asked,
            "read_by": opinion.read_by,
            "answers": list(opinion.answers),
            "tokens": opinion.tokens,
            "binary_files": len(binary),
        }
        message = "This file is binary, so the judge did not read it."
        # Where policy demands a reading, someone must answer for going without.
        is_required = self.name in candidate.policy.required_verifiers
        severity = Severity.WARN if is_required else Severity.NOTE
        findings = [
            *_warnings(opinion),
            *(Finding(severity, "not-read", message, e) for e in binary),
        ]
        return Report(findings, figures, error=opinion.failure, is_outage=opinion.is_outage)


def highest_risk(opinion: Opinion) -> Risk:
    """The second judge cannot talk the first one down, and a stated doubt is never low risk."""
    levels = [Risk.LOW, *(Risk(reading.risk) for reading in opinion.readings)]
    doubts = [bool(opinion.blamed), *(each.concern != "none" for each in opinion.readings)]
    if opinion.ruling:
        levels.append(Risk(opinion.ruling.risk))
        doubts.append(opinion.ruling.fits_policy == "no")
    return max([*levels, Risk.MEDIUM] if any(doubts) else levels, key=list(Risk).index)


def _warnings(opinion: Opinion) -> Iterator[Finding]:
    """One for each entry that is blamed, and one for the doubts that are of none."""
    risk = highest_risk(opinion)
    if risk is Risk.LOW:
        return

    def warning(
        readings: Sequence[Reading],
        entry: str = "",
        start: int | None = None,
        end: int | None = None,
    ) -> Finding:
        concerns = sorted({each.concern.replace("_", " ") for each in readings} - {"none"})
        if opinion.ruling and opinion.ruling.fits_policy == "no":
            concerns.append("does not fit the policy")
        why = f" ({', '.join(concerns)})" if concerns else ""
        message = f"A model's answer makes this {risk} risk{why}. That is an opinion, not a test."
        return Finding(Severity.WARN, f"{risk}-risk", message, entry, start, end, risk, about=why)

    for each in {each.entry: each for each in reversed(opinion.blamed)}.values():
        yield warning([opinion.readings[each.part]], each.entry, each.start, each.end)
    placed = {each.part for each in opinion.blamed}
    rest = [
        reading
        for part, reading in enumerate(opinion.readings)
        if part not in placed and (reading.risk, reading.concern) != ("low", "none")
    ]
    if rest or not placed:
        yield warning(rest)
