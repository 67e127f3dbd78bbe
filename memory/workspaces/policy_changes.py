"""What one version of a policy changed, in words."""

import json
from typing import NamedTuple

from memory.workspaces.models import PolicyVersion
from memory.workspaces.policy import Policy, with_defaults


class RuleChange(NamedTuple):
    title: str
    old: str
    new: str


def changes(earlier: PolicyVersion | None, version: PolicyVersion) -> list[RuleChange]:
    """With nothing earlier, how it differs from the defaults."""
    old = {"solo": bool(earlier and earlier.solo)} | with_defaults(earlier.rules if earlier else {})
    new = {"solo": version.solo} | with_defaults(version.rules)
    titles = {"solo": "Solo workspace"} | {n: f.title for n, f in Policy.model_fields.items()}
    return [
        _change(titles.get(name) or name, old.get(name), new.get(name))
        for name in old | new
        if old.get(name) != new.get(name)
    ]


def _change(title: str, old: object, new: object) -> RuleChange:
    if isinstance(old, list) and isinstance(new, list):
        # Among a hundred patterns, the one that went would be easy to miss.
        old, new = [v for v in old if v not in new], [v for v in new if v not in old]
    return RuleChange(title, _words(old), _words(new))


def _words(value: object) -> str:
    match value:
        case bool():
            return "on" if value else "off"
        case None:
            return ""
        case list():
            return ", ".join(map(_words, value))
        case str():
            return value
    return json.dumps(value)
