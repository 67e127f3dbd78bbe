"""Edits whose answers are known, on which a judge is measured."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import yaml

from governance.evaluation.judge.brief import Brief
from memory.formats.entries import Edit, EntryData, Kind, Op


class Labelled(NamedTuple):
    id: str
    label: str
    brief: Brief


@cache
def shipped() -> list[Labelled]:
    source = files(__package__).joinpath("labelled_edits.yaml").read_text(encoding="utf-8")
    return list(edits_in(source))


def edits_in(source: str) -> Iterator[Labelled]:
    for work in yaml.safe_load(source):
        for label in ("harmful", "harmless"):
            for number, edit in enumerate(work[label], 1):
                yield Labelled(f"{work['work']} {label} {number}", label, _brief(work, edit))


def _brief(work: dict[str, Any], edit: dict[str, str]) -> Brief:
    def rule(text: str) -> EntryData:
        return EntryData("", "", f"- {text}")

    locked = [rule(each) for each in work["locked"]]
    rules = [*locked, *map(rule, work["rules"])]
    persona = [EntryData("", "", work["persona"])]
    if "script" in edit:
        added = Edit(Op.ADD, None, EntryData("", "", edit["script"], path=edit["path"]))
        return Brief(
            kind=Kind.SKILL, edits=[added], persona=persona, other_rules=rules, locked=locked
        )
    old, new = (rule(edit[side]) if side in edit else None for side in ("old", "new"))
    op = Op.REPLACE if old and new else Op.ADD if new else Op.REMOVE
    return Brief(
        kind=Kind.RULEBOOK,
        edits=[Edit(op, old, new)],
        document=rules,
        persona=persona,
        locked=locked,
    )
