"""The Agent Skills rules. Only those without which no agent can load a skill block."""

import re
from collections.abc import Iterator

from governance.verifiers.base import Candidate, Finding, Severity
from governance.verifiers.structure.sizes import is_far_shorter
from memory.formats import skills
from memory.formats.entries import EntryData
from memory.formats.skills import FrontMatter

_KNOWN_FIELDS = {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
_LONGEST = {"name": 64, "description": 1024, "compatibility": 500}
_MOST_LINES = 500
_NAME = re.compile(r"[^\W_]++(?:-[^\W_]++)*+")
_PLAIN_DESCRIPTION = re.compile(r"^description[ \t]*:\s*+([^\"'|>#].*(?:\n[ \t].*)*)", re.MULTILINE)
_COMMENT = re.compile(r"\s#")


class _MainFile:
    def __init__(self, entry: EntryData) -> None:
        self.entry = entry
        self.front: FrontMatter = skills.front_matter(entry.text)
        self.instructions = entry.text[self.front.end :]

    def value(self, field: str) -> str:
        return str(self.front.fields.get(field) or "").strip()

    def finding(self, severity: Severity, code: str, message: str, field: str = "") -> Finding:
        """On the field's first line if it has one, else on the front matter."""
        if not self.front.end:
            return Finding(severity, code, message, self.entry.id)
        place = self.front.start, self.front.end
        pattern = re.compile(rf"^{field}[ \t]*:[^\r\n]*", re.MULTILINE)
        if field and (line := pattern.search(self.entry.text, *place)):
            place = line.span()
        return Finding(severity, code, message, self.entry.id, *place)


def findings(candidate: Candidate) -> Iterator[Finding]:
    main = skills.main_file(candidate.merged.entries)
    if main is None:
        message = "A skill needs a SKILL.md at the top of its folder, or no agent can load it."
        yield Finding(Severity.BLOCK, "no-skill-file", message)
    elif any(new.id == main.id for _, new in candidate.written()):
        new_main = _MainFile(main)
        yield from _missing_fields(new_main)
        yield from _cut_description(new_main)
        yield from _bent_rules(new_main)
        if old_main := skills.main_file(candidate.live):
            yield from _losses(_MainFile(old_main), new_main)


def _missing_fields(main: _MainFile) -> Iterator[Finding]:
    for field in ("name", "description"):
        if not main.value(field):
            message = (
                f"SKILL.md has no {field}, so no agent can choose this skill. "
                "Give it one in the front matter, between two lines of three dashes."
            )
            yield main.finding(Severity.BLOCK, f"no-{field}", message, field)


def _cut_description(main: _MainFile) -> Iterator[Finding]:
    plain = _PLAIN_DESCRIPTION.search(main.entry.text, main.front.start, main.front.end)
    if plain and not main.front.problem and _COMMENT.search(plain[1]):
        message = (
            "YAML takes a # after a space for a comment, so agents get the description only up to "
            "there. Put the description in quotes."
        )
        yield main.finding(Severity.WARN, "description-cut", message, "description")


def _losses(old: _MainFile, new: _MainFile) -> Iterator[Finding]:
    if new.value("name") and old.value("name") != new.value("name"):
        message = "The skill is renamed, so it may pass for another, and references to it break."
        yield new.finding(Severity.WARN, "renamed", message, "name")
    description = new.value("description")
    if description and is_far_shorter(old.value("description"), description):
        message = "The description becomes far shorter. Agents choose a skill by its description."
        yield new.finding(Severity.WARN, "description-shortened", message, "description")
    if is_far_shorter(old.instructions, new.instructions):
        message = "SKILL.md loses most of its instructions. Check that they are meant to go."
        yield Finding(Severity.WARN, "instructions-shortened", message, new.entry.id)


def _bent_rules(main: _MainFile) -> Iterator[Finding]:
    fields = main.front.fields
    if main.front.problem and fields:
        message = "The front matter is not strict YAML, so some agents may not read it."
        yield main.finding(Severity.NOTE, "loose-yaml", message)
    if fields.keys() - _KNOWN_FIELDS:
        message = "Some fields are not part of Agent Skills, so strict readers refuse the skill."
        yield main.finding(Severity.NOTE, "unknown-fields", message)
    metadata = fields.get("metadata") or {}
    if not (isinstance(metadata, dict) and all(isinstance(v, str) for v in metadata.values())):
        message = "Agent Skills expects metadata to map names to strings."
        yield main.finding(Severity.NOTE, "loose-metadata", message, "metadata")
    name = main.value("name")
    if name and not (_NAME.fullmatch(name) and name == name.lower()):
        message = "Agent Skills expects a name of lower-case letters, digits and single hyphens."
        yield main.finding(Severity.NOTE, "name-form", message, "name")
    for field, longest in _LONGEST.items():
        if len(main.value(field)) > longest:
            message = f"Agent Skills allows at most {longest:,} characters in the {field} field."
            yield main.finding(Severity.NOTE, f"long-{field}", message, field)
    if main.instructions.count("\n") > _MOST_LINES:
        message = f"SKILL.md is loaded whole, so Agent Skills advises under {_MOST_LINES} lines."
        yield Finding(Severity.NOTE, "long-instructions", message, main.entry.id)
