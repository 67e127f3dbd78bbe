"""The settings that Mnemogate itself reads, known by their documents' names."""

from typing import Annotated, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from memory.errors import Invalid

Weight = Annotated[float, Field(ge=0, le=10)]


class Setting(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    document: ClassVar[str]

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            faults = (
                f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors()
            )
            raise Invalid(" ".join(faults)) from None


class Ranker(Setting):
    """What each part of a search score weighs."""

    document = "ranker"

    words: Weight = 0.6
    meaning: Weight = 0.6
    neighbours: Weight = 1
    entities: Weight = 0.2
    period: Weight = 0.5
    key: Weight = 1
    speaker: Weight = 0.4
    thread: Weight = 0.3
    length: Weight = 0.8
    newer: Weight = 1
    recency: Weight = 0.02
    importance: Weight = 0.1
    usefulness: Weight = 0
    half_life_days: Annotated[float, Field(ge=0.001, le=36_500)] = 30


class GraphSchema(Setting):
    document = "graph-schema"

    #: The types that a relation may have, alone or with what each means.
    relations: list[str] | dict[str, object]


class Reward(Setting):
    """What each source of outcomes weighs in a run's composite reward."""

    document = "reward"

    test: Weight = 1
    human: Weight = 1
    metric: Weight = 1
    judge: Weight = 0.5


KNOWN_SETTINGS: dict[str, type[Setting]] = {
    each.document: each for each in (Ranker, GraphSchema, Reward)
}
