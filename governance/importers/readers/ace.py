"""ACE's playbooks, and the skillbooks of Kayba's implementation. Each becomes one rulebook."""

import re
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any

from governance.importers.readers import json_values, lifespans
from governance.importers.readers.dates import Dates
from governance.importers.readers.named_fields import fields_of
from governance.importers.readers.result import Block, Haul, LeftOut
from memory.formats.document_names import slug
from memory.formats.entries import Kind
from memory.formats.import_files import Found

_BULLET = re.compile(
    r"\[([^\]\n]{1,80})\]\s{0,9}helpful=(\d{1,9})\s{1,9}harmful=(\d{1,9})\s{0,9}::"
)
_COUNT = re.compile(r"([0-9]{1,9})(?:\.0)?")
_MOST_NAMED = 50


def is_playbook(text: str) -> bool:
    lines = (line.strip() for line in text[:100_000].split("\n"))
    return bool(_BULLET.match(next((each for each in lines if each and each[0] != "#"), "")))


def is_skillbook(value: Any) -> bool:
    has_skills = isinstance(value, dict) and isinstance(value.get("skills"), dict)
    return has_skills and bool(value.keys() & {"sections", "next_id", "similarity_decisions"})


def read_playbook(haul: Haul, where: str, text: str) -> None:
    book, section = _Book(), ""
    rules: list[tuple[int, str, re.Match[str], list[str]]] = []
    lines: list[str] | None = None
    for number, line in enumerate(text.split("\n"), 1):
        if bullet := _BULLET.match(line.strip()):
            lines = [line.strip()[bullet.end() :]]
            rules.append((number, section, bullet, lines))
        elif line.strip().startswith("##"):
            section, lines = line.strip().lstrip("#"), None
        elif lines is not None:
            lines.append(line.rstrip())
        elif line.strip():
            haul.leave_out(f"{where}, line {number}", "It is no part of a rule.")
            haul.check_size()
    for number, section, bullet, lines in rules:
        with haul.trying(f"{where}, line {number}"):
            content = json_values.required({"rule": "\n".join(lines)}, "rule")
            book.add(section, bullet[1], content, int(bullet[2]), int(bullet[3]))
    book.finish(haul, where, "playbook")


def read_skillbook(haul: Haul, where: str, file: dict[str, Any]) -> None:
    book, dates = _Book(), Dates(haul.choices)
    for name, skill in file["skills"].items():
        place = f"{where}, skill {json_values.quoted(name)}"
        with haul.trying(place):
            if json_values.fields(skill).get("status", "active") != "active":
                raise LeftOut("The file marks it as invalid.")
            lifespans.end(fields_of(skill), dates)
            counts = [skill.get(f"{n}_count", skill.get(n)) for n in ("helpful", "harmful")]
            whole = [_COUNT.fullmatch(str(each)) for each in counts]
            counters = [int(each[1]) for each in whole if each] if all(whole) else []
            book.add(json_values.text(skill, "section"), name, _words_of(skill), *counters)
    book.finish(haul, where, "skillbook")


def _words_of(skill: dict[str, Any]) -> str:
    """Version 2 has an issue and perhaps an insight, which ACE shows to its agent like this."""
    if not skill.keys() & {"issue", "insight"}:
        return json_values.required(skill, "content")
    issue, insight = (json_values.text(skill, name).strip() for name in ("issue", "insight"))
    if issue and insight and issue != insight:
        return f"Issue: {issue}\nInsight: {insight}"
    return insight or json_values.required(skill, "issue")


class _Book:
    """Counters stay in each rule's text, where ACE shows them too, and so in every diff."""

    def __init__(self) -> None:
        self._sections: defaultdict[str, list[str]] = defaultdict(list)
        self._harmful: list[str] = []

    def add(self, section: str, name: str, content: str, *counters: int) -> None:
        name = " ".join(name.split())[:80]
        counted = " helpful={} harmful={} ::".format(*counters) if counters else ""
        item = json_values.list_item(f"[{name}]{counted} {content.strip()}")
        self._sections[" ".join(section.split())].append(item)
        if counters and counters[1] > counters[0]:
            self._harmful.append(name)

    def finish(self, haul: Haul, where: str, noun: str) -> None:
        if not self._sections:
            haul.leave_out(where, "It has no rules.")
            return
        text = "\n".join(
            (f"## {title}\n\n" if title else "") + "".join(items)
            for title, items in self._sections.items()
        )
        note = f"Imported from an ACE {noun}. Its counters were not measured here."
        if self._harmful:
            note += (
                f" ACE counted {len(self._harmful)} of its rules harmful more often than helpful: "
                f"{', '.join(self._harmful[:_MOST_NAMED])}."
            )
        name = slug(PurePosixPath(where.replace("\\", "/")).stem, noun)
        haul.blocks.append(Block(Found(Kind.RULEBOOK, name, where, f"{name}.md", text), note))
