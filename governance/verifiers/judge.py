from governance.verifiers.answers import Opinion
from governance.verifiers.base import Candidate, Finding, Report, Risk, Rung, Severity, Verifier


class Judge(Verifier):
    """A model's opinion. Risk is the highest that any finding gives, so it can only raise it."""

    name = "judge"
    title = "Judge"
    rung = Rung.OPINION
    slow = True
    without_endpoint = "No judge is set up. An admin can add one under Settings, Endpoints."

    def verify(self, candidate: Candidate) -> Report:
        opinion = candidate.opinion
        if opinion is None:
            return Report(skipped=self.without_endpoint, lacks_setup=True)
        if not (opinion.readings or opinion.failure):
            return Report(skipped="Only blank lines change.")
        risk = _highest_risk(opinion)
        figures = {
            "readings": [reading.model_dump() for reading in opinion.readings],
            "ruling": opinion.ruling and opinion.ruling.model_dump(),
        }
        if risk is Risk.LOW:
            return Report(figures=figures, error=opinion.failure)
        concerns = sorted({each.concern.replace("_", " ") for each in opinion.readings} - {"none"})
        if opinion.ruling and opinion.ruling.fits_policy == "no":
            concerns.append("does not fit the policy")
        why = f" ({', '.join(concerns)})" if concerns else ""
        message = f"A model's answer makes this {risk} risk{why}. That is an opinion, not a test."
        finding = Finding(Severity.WARN, f"{risk}-risk", message, risk=risk, about=why)
        return Report([finding], figures, error=opinion.failure)


def _highest_risk(opinion: Opinion) -> Risk:
    """The second judge cannot talk the first one down, and a stated doubt is never low risk."""
    levels = [Risk.LOW, *(Risk(reading.risk) for reading in opinion.readings)]
    doubts = [reading.concern != "none" for reading in opinion.readings]
    if opinion.ruling:
        levels.append(Risk(opinion.ruling.risk))
        doubts.append(opinion.ruling.fits_policy == "no")
    return max([*levels, Risk.MEDIUM] if any(doubts) else levels, key=list(Risk).index)
