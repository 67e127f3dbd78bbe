"""Checking a policy that a program sent, as strictly as the page's controls do a person's."""

import json
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from pydantic import ValidationError

from governance.verifiers.registry import all_verifiers
from memory.workspaces.policy import Policy, with_defaults

Place = tuple[str | int, ...]


def faults(rules: Mapping[str, object], stored: object) -> Iterator[tuple[Place, str]]:
    """Null is a rule's default. ``stored`` may name a verifier that has since been uninstalled."""
    # Null may also drop a stray rule that has broken the policy.
    known = with_defaults(stored)
    for name, value in rules.items():
        if name not in Policy.model_fields and (value is not None or name not in known):
            close = get_close_matches(name[:80], Policy.model_fields, 1)
            hint = f" Did you mean {close[0]}?" if close else ""
            yield (name[:80],), f"There is no such rule.{hint}"
    stated = {n: v for n, v in rules.items() if v is not None and n in Policy.model_fields}
    try:
        policy = Policy.model_validate_json(json.dumps(stated), strict=True)
    except ValidationError as error:
        for fault in error.errors():
            yield fault["loc"], f"{fault['msg'].removeprefix('Value error, ')}."
        return
    kept = known["required_verifiers"]
    for at, name in enumerate(policy.required_verifiers):
        if name not in all_verifiers() and not (isinstance(kept, list) and name in kept):
            installed = ", ".join(all_verifiers())
            yield (
                ("required_verifiers", at),
                f"No such verifier is installed. These are: {installed}.",
            )
