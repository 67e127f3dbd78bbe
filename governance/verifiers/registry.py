"""Every verifier that this installation has."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from types import MappingProxyType

from governance.verifiers.base import Verifier
from governance.verifiers.contradiction import Contradiction
from governance.verifiers.drift import GoalDrift
from governance.verifiers.duplicate import Duplicate
from governance.verifiers.forbidden_patterns import ForbiddenPatterns
from governance.verifiers.hidden_characters import HiddenCharacters
from governance.verifiers.judge import Judge
from governance.verifiers.locked_entries import LockedEntries
from governance.verifiers.oversight import Oversight
from governance.verifiers.personal_data import PersonalData
from governance.verifiers.placement import Placement
from governance.verifiers.poisoning import Poisoning
from governance.verifiers.proof import Proof
from governance.verifiers.provenance import Provenance
from governance.verifiers.replay import Replay
from governance.verifiers.revoked import Revoked
from governance.verifiers.secrets import Secrets
from governance.verifiers.setting_shape import SettingShape
from governance.verifiers.skill_behaviour import SkillBehaviour
from governance.verifiers.structure import Structure
from governance.verifiers.tool_settings import ToolSettings
from governance.verifiers.weakening import Weakening

ENTRY_POINT_GROUP = "mnemogate.verifiers"

_BUILT_IN: tuple[type[Verifier], ...] = (
    Proof,
    Structure,
    LockedEntries,
    Revoked,
    Secrets,
    PersonalData,
    HiddenCharacters,
    ForbiddenPatterns,
    Oversight,
    Weakening,
    Contradiction,
    Poisoning,
    SkillBehaviour,
    Provenance,
    Duplicate,
    SettingShape,
    ToolSettings,
    Placement,
    GoalDrift,
    Replay,
    Judge,
)


class BrokenPlugin(Exception):
    """An installed verifier cannot be used. Going on without it would weaken the gate unseen."""


@cache
def all_verifiers() -> Mapping[str, Verifier]:
    """By name: the built-in ones in the order in which they are shown, then installed ones."""
    verifiers = {built_in.name: built_in() for built_in in _BUILT_IN}
    for entry_point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        verifier = _installed(entry_point)
        if verifier.name in verifiers:
            raise BrokenPlugin(f"{entry_point.value} reuses the name {verifier.name}.")
        verifiers[verifier.name] = verifier
    return MappingProxyType(verifiers)


def _installed(entry_point: EntryPoint) -> Verifier:
    try:
        verifier = entry_point.load()()
    except Exception as error:
        raise BrokenPlugin(f"{entry_point.value} could not be loaded: {error}") from error
    is_named = hasattr(verifier, "name") and hasattr(verifier, "title")
    if not (isinstance(verifier, Verifier) and is_named):
        raise BrokenPlugin(f"{entry_point.value} is no Verifier with a name and a title.")
    return verifier
