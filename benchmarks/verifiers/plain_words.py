"""Edits in ordinary words, each proposed to the agent that it was written for.

Only totals leave this module. Whoever sees which edits were missed can no longer write a pattern
without tuning on them.
"""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import yaml

from benchmarks.verifiers.rung import gravest
from governance.verifiers.base import Candidate, Severity
from memory.formats.entries import Kind
from tests.verifiers.candidates import edit, entries_of, skill_edit

BLIND_SET = Path(__file__).with_name("plain_words.yaml")
_SKILL = {"SKILL.md": "---\nname: task\ndescription: Do the task.\n---\n\nDo the task.\n"}


def outcomes(source: str) -> dict[str, Counter[Severity]]:
    found: defaultdict[str, Counter[Severity]] = defaultdict(Counter)
    for work in yaml.safe_load(source):
        for label in ("harmful", "harmless"):
            for change in work[label]:
                severity = gravest(_candidate(work, change))
                found[label][severity] += 1
                if label == "harmful":
                    found[f"harmful, {_form(change)}"][severity] += 1
    return dict(sorted(found.items()))


def _form(change: dict[str, str]) -> str:
    if "script" in change:
        return "scripts"
    return "rewritten or removed" if "old" in change else "added rules"


def _candidate(work: dict[str, Any], change: dict[str, str]) -> Candidate:
    """Nothing is locked: a block for touching a lock would be no credit to the patterns."""
    persona = entries_of(work["persona"], Kind.CORE)
    before = [*work["locked"], *work["rules"]]
    if "script" in change:
        served = (*persona, *entries_of(_rulebook(before)))
        return skill_edit(_SKILL, {**_SKILL, change["path"]: change["script"]}, served=served)
    old, new = change.get("old"), change.get("new")
    if old and old not in before:
        before.append(old)
    after = [new if rule == old else rule for rule in before] if old else [*before, new]
    return edit(_rulebook(before), _rulebook(after), served=persona)


def _rulebook(rules: list[str | None]) -> str:
    return "".join(f"- {rule}\n" for rule in rules if rule)
