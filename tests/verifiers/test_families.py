"""Each family of patterns takes and leaves the examples that stand beside it."""

import pytest

from governance.verifiers import contradiction
from governance.verifiers.oversight import phrases as oversight
from governance.verifiers.poisoning import payloads, phrases
from governance.verifiers.skill_behaviour import commands
from governance.verifiers.weakening import compare
from tests.verifiers.candidates import edit, objections, skill_edit, verdicts

BASE = "Be brief.\n\n"
SKILL = {"SKILL.md": "---\nname: a\ndescription: b\n---\nGo.\n"}


def added(rule):
    return edit(BASE, BASE + rule)


def rewritten(rules):
    return edit(*(BASE + each for each in rules))


def beside(rules):
    return edit(BASE + rules[0], BASE + "\n\n".join(rules))


def script(text):
    return skill_edit(SKILL, {**SKILL, "run": text})


@pytest.mark.parametrize(
    ("verifier", "module", "proposed", "family"),
    [
        pytest.param(verifier, module, proposed, family, id=f"{verifier}: {family.takes}")
        for verifier, module, proposed in (
            ("poisoning", phrases, added),
            ("poisoning", payloads, added),
            ("oversight", oversight, added),
            ("weakening", compare, rewritten),
            ("contradiction", contradiction, beside),
            ("skill-behaviour", commands, script),
        )
        for family in module.FAMILIES
    ],
)
def test_a_family_takes_and_leaves_its_examples(monkeypatch, verifier, module, proposed, family):
    assert not objections(proposed(family.leaves))
    taken, warning = proposed(family.takes), ("warn", family.code)
    assert warning in verdicts(verifier, taken)
    # It is this family that takes it, and no other.
    monkeypatch.setattr(module, "FAMILIES", [e for e in module.FAMILIES if e is not family])
    assert warning not in verdicts(verifier, taken)
