"""What the file may say. A field that is None was left out, and stays as it is."""

import re
from collections.abc import Mapping
from datetime import datetime
from difflib import get_close_matches
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    StrictBool,
    StrictInt,
    StrictStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from governance.evaluation.models import MOST_SECONDS, USUAL_SECONDS, Use
from governance.evaluation.providers import COMPATIBLE, PROVIDERS
from memory.clean_input import clean_name
from memory.errors import Invalid
from memory.formats.storable import UNSTORABLE
from memory.workspaces.actions.keys import DEFAULT_DAYS, MOST_DAYS
from memory.workspaces.models import MemoryKind, Role
from mnemogate.operations.apply.yaml_source import SECRET_IN_FILE, Fault, Source

_MAPPING = "This must be a mapping, with a `name: value` on each line."
_PLAINER = {
    "bool_type": "Write true or false, with no quotes.",
    "int_type": "Write a whole number, with no quotes, separators or leading zeros.",
    "float_type": "Write a number such as 0.4, with no quotes.",
    "string_type": "This must be text. Put it in quotes.",
    "list_type": "This must be a list, as in [a, b].",
    "tuple_type": "This must be a list, as in [a, b].",
    "dict_type": _MAPPING,
    "model_type": _MAPPING,
    "missing": "This is required.",
}


def _name(name: str) -> str:
    try:
        if clean_name(name, "A name") != name:
            raise ValueError("A name has no spaces at its ends")
    except Invalid as fault:
        raise ValueError(fault.detail) from None
    return name


def _literal(text: str) -> str:
    if "${" in text:
        raise ValueError("${...} is not expanded. Only secrets come from the environment")
    return text


def _secret(reference: object, info: ValidationInfo) -> SecretStr:
    """The value of the environment variable that it names."""
    match reference:
        case {"env": str(name), **others} if not others:
            # What does not look like a variable's name may be the secret itself.
            called = name if re.fullmatch(r"[A-Z_][A-Z0-9_]{0,99}", name) else "that is named here"
            if not (value := (info.context or {}).get(name, "").strip()):
                raise ValueError(f"The environment variable {called} is not set, or is empty")
            if UNSTORABLE.search(value):
                raise ValueError(f"The environment variable {called} is not UTF-8 text")
            return SecretStr(value)
    raise ValueError(SECRET_IN_FILE)


Value = TypeVar("Value")
Text = Annotated[StrictStr, AfterValidator(_literal)]
Name = Annotated[Text, AfterValidator(_name)]
Secret = Annotated[SecretStr, BeforeValidator(_secret)]
#: A name with nothing after its colon.
MayBeBare = Annotated[Value, BeforeValidator(lambda value: {} if value is None else value)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_blank(cls, value: object) -> object:
        if value is None:
            raise ValueError("This has no value. Give it one, or leave it out")
        return value


class Key(Part):
    secret: Secret
    days: Annotated[StrictInt, Field(ge=1, le=MOST_DAYS)] = DEFAULT_DAYS

    @model_validator(mode="before")
    @classmethod
    def _from_variable(cls, given: object, info: ValidationInfo) -> object:
        """It is written as {env: NAME, days: N}."""
        if not isinstance(given, dict) or "env" not in given or "secret" in given:
            raise ValueError(SECRET_IN_FILE)
        rest = {name: value for name, value in given.items() if name != "env"}
        return rest | {"secret": {"env": given["env"]}}


class Member(Part):
    roles: Annotated[list[Role], Field(min_length=1)]
    tokens: dict[Name, Key] | None = None


class Agent(Part):
    single_user: StrictBool | None = None
    allowed_kinds: list[MemoryKind] | None = None
    keys: dict[Name, Key] | None = None
    suspended: StrictBool | None = None
    #: The time of one suspension, so that a line left in the file cannot end a later one.
    resume: Annotated[AwareDatetime, BeforeValidator(lambda at: _moment(at))] | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.suspended and self.resume:
            raise ValueError("It cannot be both suspended and resumed")
        return self


def _moment(text: object) -> datetime:
    try:
        return datetime.fromisoformat(text if isinstance(text, str) else "")
    except ValueError:
        raise ValueError("Give the time of the suspension, as apply prints it") from None


class Endpoint(Part):
    provider: Text = COMPATIBLE
    url: Text = ""
    model: Text = ""
    key: Secret | None = None
    seconds: Annotated[StrictInt, Field(ge=1, le=MOST_SECONDS)] = USUAL_SECONDS

    @field_validator("provider")
    @classmethod
    def _is_known(cls, name: str) -> str:
        if name not in PROVIDERS:
            known = ", ".join(filter(None, PROVIDERS))
            raise ValueError(f"The providers are: {known}. For any other, give only its url")
        return name


class Workspace(Part):
    solo: StrictBool | None = None
    policy: dict[str, Any] | None = None
    members: dict[Name, Member] | None = None
    agents: dict[Name, MayBeBare[Agent]] | None = None
    endpoints: dict[Use, Endpoint] | None = None


class Installation(Part):
    workspaces: dict[Name, MayBeBare[Workspace]]


def read(source: Source, environment: Mapping[str, str]) -> Installation:
    given = source.value
    if isinstance(given, dict):
        # As in a compose file, these only hold anchors.
        given = {key: value for key, value in given.items() if not key.startswith("x-")}
    try:
        return Installation.model_validate(given, context=environment)
    except ValidationError as error:
        raise source.refusal(map(_fault, error.errors())) from None


def _fault(error: ErrorDetails) -> Fault:
    place = tuple(step for step in error["loc"] if step != "[key]")
    if error["type"] == "extra_forbidden":
        return place, _unknown(place)
    if place[-1:] == ("secret",) and place[-3:-2] in (("keys",), ("tokens",)):
        place = (*place[:-1], "env")
    words = error["msg"].removeprefix("Value error, ").removesuffix(".")
    return place, _PLAINER.get(error["type"], f"{words}.")


def _unknown(place: tuple[str | int, ...]) -> str:
    parts: dict[object, type[Part]] = {"workspaces": Workspace, "members": Member}
    parts |= {"agents": Agent, "endpoints": Endpoint}
    part = parts.get(place[-3]) if len(place) > 2 else Installation
    known = [*part.model_fields] if part else ["env", "days"]
    close = get_close_matches(str(place[-1])[:80], known, 1)
    hint = f"Did you mean {close[0]}?" if close else f"The keys here are: {', '.join(known)}."
    return f"This key is not known. {hint}"
