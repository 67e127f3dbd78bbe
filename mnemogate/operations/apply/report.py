"""What was changed, and what was left alone. It never holds a secret."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

_SIGNS = {"create": "+", "update": "~", "remove": "-", "revoke": "-", "suspend": "!", "resume": "!"}


@dataclass(frozen=True)
class Thing:
    workspace: str
    type: str
    name: str

    def __str__(self) -> str:
        own = f"{self.type} {self.name}".strip()
        return own if self.type == "workspace" else f"{self.workspace}: {own}"


@dataclass
class Report:
    changes: list[tuple[Thing, str, dict[str, dict[str, Any]]]] = field(default_factory=list)
    #: What exists but is not in the file, and how it can be removed.
    unmanaged: list[tuple[Thing, str]] = field(default_factory=list)
    #: Where the installation is knowingly left unlike the file.
    warnings: list[tuple[Thing, str]] = field(default_factory=list)

    def did(self, action: str, thing: Thing) -> None:
        self.changes.append((thing, action, {}))

    def compare(
        self, thing: Thing, before: Mapping[str, object] | None, after: Mapping[str, object]
    ) -> None:
        old = before or {}
        fields = {
            name: {"from": old.get(name), "to": after.get(name)}
            for name in {**old, **after}
            if old.get(name) != after.get(name)
        }
        if before is None or fields:
            self.changes.append((thing, "create" if before is None else "update", fields))

    def as_json(self) -> dict[str, object]:
        return {
            "changes": [
                vars(thing) | {"action": action, "fields": fields}
                for thing, action, fields in self.changes
            ],
            "unmanaged": [vars(thing) | {"detail": why} for thing, why in self.unmanaged],
            "warnings": [vars(thing) | {"detail": why} for thing, why in self.warnings],
        }

    def lines(self) -> Iterator[str]:
        for thing, action, fields in self.changes:
            yield f"{_SIGNS[action]} {thing}: {action}"
            for name, values in fields.items():
                old, new = (json.dumps(each, ensure_ascii=False) for each in values.values())
                yield f"    {name}: {new}" if action == "create" else f"    {name}: {old} -> {new}"
        yield from (f"? {thing}: unmanaged. {why}" for thing, why in self.unmanaged)
        yield from (f"Warning: {thing}: {why}" for thing, why in self.warnings)
