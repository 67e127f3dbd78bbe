import re

from tests.support.installation import CHECKOUT


def example(page, language):
    """The first block of that language in one of the pages."""
    text = (CHECKOUT / "docs" / "integrations" / f"{page}.md").read_text()
    return re.search(rf"```{language}\n(.*?)```", text, re.S)[1]


def run_example(page):
    names = {"__name__": "__main__"}
    exec(compile(example(page, "python"), f"{page}.md", "exec"), names)
    return names


def reject(team, proposal_id, reason):
    reviewer = team.reviewers[0]
    settled = reviewer.settled({"id": proposal_id})
    reviewer.decide(settled, "reject", reason=reason).raise_for_status()


def release(team, record_id):
    """Text that would close a data block is quarantined first. A reviewer can let it through."""
    team.reviewers[0].post(f"/records/{record_id}/release").raise_for_status()
