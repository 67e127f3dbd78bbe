"""The Python names that a release offers to other programs, and how each is called."""

import inspect
import pkgutil
from enum import EnumType
from importlib import import_module

import mnemogate_client

SERVER_MODULES = [
    "audit.notes",
    "governance.notifications.topics",
    "governance.verifiers.answers",
    "governance.verifiers.base",
    "governance.verifiers.caches",
    "memory.errors",
    "memory.formats.entries",
    "memory.text.embeddings",
    "memory.workspaces.policy",
    "mnemogate.celery",
    "mnemogate.cli",
]


def offered():
    """Each as ``module:name``, with its parameters if it is a function or a class of ours."""
    client = pkgutil.walk_packages(mnemogate_client.__path__, "mnemogate_client.")
    public = [each.name for each in client if "._" not in each.name]
    found = {}
    for module in map(import_module, [*SERVER_MODULES, "mnemogate_client", *public]):
        for name, value in vars(module).items():
            if not name.startswith("_") and _belongs(value, module):
                found[f"{module.__name__}:{name}"] = parameters(value)
                for member in _members(value):
                    found[f"{module.__name__}:{name}.{member}"] = parameters(getattr(value, member))
    return dict(sorted(found.items()))


def parameters(value):
    """Name, kind, and whether it may be left out."""
    if not inspect.isfunction(value.__init__ if inspect.isclass(value) else value):
        return []
    found = inspect.signature(value).parameters.values()
    return [[p.name, p.kind.name, p.default is not p.empty or "VAR" in p.kind.name] for p in found]


def breaks(name, then):
    """Why a call that was written against the release would now fail, if it would."""
    try:
        value = pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return "is gone"
    if isinstance(value, EnumType):
        # Its signature is Python's own, and differs between versions. Its members are listed apart.
        return ""
    now = parameters(value)
    old, new = ([p for p, kind, _ in each if kind.startswith("POSITIONAL")] for each in (then, now))
    if new[: len(old)] != old:
        return "takes other arguments by position"
    if lost := {p for p, *_ in then} - {p for p, *_ in now}:
        return f"no longer takes {min(lost)}"
    old, new = ({p for p, _, optional in each if not optional} for each in (then, now))
    return f"newly requires {min(new - old)}" if new - old else ""


def _belongs(value, module):
    if inspect.isclass(value) or inspect.isfunction(value):
        return value.__module__.startswith(module.__name__)
    return False


def _members(value):
    bases = value.__mro__ if inspect.isclass(value) else ()
    ours = ("audit", "governance", "memory", "mnemogate")
    names = {name for base in bases if base.__module__.startswith(ours) for name in vars(base)}
    return [name for name in names if not name.startswith("_") and hasattr(value, name)]
