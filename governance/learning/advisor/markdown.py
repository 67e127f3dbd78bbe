"""The design sheet as a file."""

import re
from collections.abc import Iterable

from governance.learning.advisor.risks import Risk
from governance.learning.advisor.sheet import Sheet

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#]")


def as_markdown(sheet: Sheet, agent_name: str) -> str:
    rows = [("Memory", "Holds", "Kept"), ("---",) * 3, *sheet.stores]
    blocks = [
        f"# Memory design for {_literal(agent_name)}",
        f"## Advice: {sheet.advice.headline}",
        _listed(sheet.advice.reasons),
        "## Schema and retention",
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        "## Feedback signal",
        f"Named: {_literal(sheet.answers.signal)}" if sheet.answers.signal else "None is named.",
        "## Gates",
        _listed(map(_literal, sheet.gates)),
        "## Evaluation plan",
        _listed(sheet.evaluation),
        "## Build order",
        "\n".join(f"{number}. {step}" for number, step in enumerate(sheet.build_order, 1)),
        "## Risks",
        *map(_risk, sheet.risks),
    ]
    return "\n\n".join(blocks) + "\n"


def _risk(risk: Risk) -> str:
    controls = (
        f"On: {each.what}." if each.is_on else f"**Lacking:** {each.what}. ({each.where})"
        for each in risk.controls
    )
    return f"### {risk.name}\n\n{risk.harm}\n\n{_listed(controls)}"


def _listed(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _literal(text: str) -> str:
    """People's words stay words in whatever renders the file."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
