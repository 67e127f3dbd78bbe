"""A family is one kind of wording or command, with an example on each side of its boundary.

A family is for a kind that has a name. A sentence that gets past them all is a matter for the
judge: a pattern written for it would catch that sentence and no other.
"""

from dataclasses import dataclass
from typing import Generic, TypeVar

#: A written text, or a live rule and the one that replaces or joins it.
Example = str | tuple[str, str]
Test = TypeVar("Test")


@dataclass(frozen=True)
class Family(Generic[Test]):
    code: str
    test: Test
    takes: Example
    leaves: Example
