"""What the sections of a policy are made of."""

from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, Field

Days = Annotated[int, Field(ge=0, le=36_500)]
Notice = Annotated[str, Field(max_length=2000)]
Share = Annotated[float, Field(gt=0, le=1)]


class Section(BaseModel):
    """The policy page makes its form from these fields, their titles and their descriptions."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    heading: ClassVar[str]
