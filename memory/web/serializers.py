"""Serializer parts that refuse what DRF would quietly coerce or drop."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

LARGEST_INTEGER = 2**31 - 1


class Body(serializers.Serializer[Any]):
    """A request body. A field that we do not know is an error, as it may be a typing mistake."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := data.keys() - self.fields.keys()):
            known = ", ".join(self.fields) or "none"
            raise serializers.ValidationError(
                {name[:80]: [f"Unknown field. The fields are: {known}."] for name in unknown}
            )
        return super().to_internal_value(data)


class Reply(serializers.Serializer[Any]):
    """The shape of a reply."""


class Text(serializers.CharField):
    """A JSON string, exactly as it was sent."""

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, **options)
        # The parser has already refused NUL and lone surrogates, far faster than DRF does.
        self.validators = [each for each in self.validators if hasattr(each, "limit_value")]

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return data


class Number(serializers.IntegerField):
    """A whole JSON number that fits the database."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("min_value", 1)
        options.setdefault("max_value", LARGEST_INTEGER)
        super().__init__(**options)


class Problem(Reply):
    type = Text()
    title = Text()
    status = serializers.IntegerField()
    detail = Text(help_text="What went wrong, and what to do about it.")
    code = Text(help_text="A stable name for the kind of error.")
