import re

from tests.support.installation import CHECKOUT


def example(page, language, number=0, part="how-to"):
    """A block of that language in one of the manual's pages."""
    text = (CHECKOUT / "docs" / part / f"{page}.md").read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)[number]


def run_example(page, number=0):
    names = {"__name__": "__main__"}
    exec(compile(example(page, "python", number), f"{page}.md", "exec"), names)
    return names


def reject(team, proposal_id, reason):
    reviewer = team.reviewers[0]
    settled = reviewer.settled({"id": proposal_id})
    reviewer.decide(settled, "reject", reason=reason).raise_for_status()


def release(team, record_id):
    """Text that would close a data block is quarantined first. A reviewer can let it through."""
    team.reviewers[0].post(f"/records/{record_id}/release").raise_for_status()
