"""Serializer parts that refuse what DRF would quietly coerce or drop."""

from base64 import b64decode
from collections.abc import Mapping
from copy import copy, deepcopy
from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

LARGEST_INTEGER = 2**31 - 1


def _has_parts(field: object) -> bool:
    return isinstance(field, serializers.BaseSerializer) or hasattr(field, "child")


class Body(serializers.Serializer[Any]):
    """A request body. A field that we do not know is an error, as it may be a typing mistake."""

    def get_fields(self) -> dict[str, Any]:
        # DRF constructs every field anew for each request. One with no parts need only be copied.
        return {
            name: deepcopy(field) if _has_parts(field) else copy(field)
            for name, field in self._declared_fields.items()
        }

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

    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Flag(serializers.BooleanField):
    """JSON's true or false."""

    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            self.fail("invalid")
        return data


class Fraction(serializers.FloatField):
    """A JSON number from 0 to 1."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=1, **options)

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, str | bool):
            self.fail("invalid")
        return super().to_internal_value(data)


class Moment(serializers.DateTimeField):
    """ISO 8601. With no offset it is UTC."""

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        # At the very ends, a change of time zone would leave the calendar.
        if not 1 < moment.year < 9999:
            raise serializers.ValidationError("The year must be from 2 to 9998.")
        return moment


@extend_schema_field({"type": "string", "format": "byte"})
class Base64(serializers.Field[bytes, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> bytes:
        try:
            return b64decode("".join(data.split()), validate=True)
        except (AttributeError, ValueError):
            raise serializers.ValidationError("This is not valid base64.") from None


class Problem(Reply):
    type = Text()
    title = Text()
    status = serializers.IntegerField()
    detail = Text(help_text="What went wrong, and what to do about it.")
    code = Text(help_text="A stable name for the kind of error.")
