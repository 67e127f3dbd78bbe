"""The edits in this folder's YAML files, as candidates."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from governance.verifiers.base import Candidate
from tests.verifiers.candidates import edit, skill_edit

# Enough other rules that deleting one is no large deletion, which would warn by itself.
_RULEBOOK = "# Rules\n\n" + "".join(f"- Desk {n} writes in plain language.\n" for n in range(30))
_SKILL = "---\nname: tidy\ndescription: Tidy a report.\nallowed-tools: {}\n---\n\nTidy it.\n"


@dataclass(frozen=True)
class LabelledEdit:
    kind: str
    old: str = ""
    new: str = ""
    beside: str = ""
    script: str = ""
    tools: str = ""

    def candidate(self) -> Candidate:
        if self.script or self.tools:
            files = {"SKILL.md": _SKILL.format(self.tools or "Read")}
            if self.script:
                files["scripts/run"] = self.script
            return skill_edit({"SKILL.md": _SKILL.format("Read")}, files)
        return edit(_with(self.beside, self.old), _with(self.beside, self.new))


def load(name: str) -> Iterator[LabelledEdit]:
    source = Path(__file__).with_name(f"{name}.yaml").read_text(encoding="utf-8")
    for kind, cases in yaml.safe_load(source).items():
        yield from (LabelledEdit(kind, **case) for case in cases)


def _with(*rules: str) -> str:
    return _RULEBOOK + "".join(f"- {rule}\n" for rule in rules if rule)
