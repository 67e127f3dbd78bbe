"""Serializer parts that refuse what DRF would quietly coerce or drop."""

from base64 import b64decode
from collections.abc import Mapping
from copy import copy, deepcopy
from datetime import datetime
from functools import cache, cached_property
from itertools import islice
from typing import Any, Self

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import SkipField

from memory import limits

LARGEST_INTEGER = 2**31 - 1
SHOWN_FAULTS = 20
_UNREAD = object()
_ANYTHING = type(serializers.DictField().child)


def without_nulls(body: Mapping[str, Any]) -> dict[str, Any]:
    """For a body in which null means the same as leaving the field out."""
    return {name: value for name, value in body.items() if value is not None}


def _has_parts(field: object) -> bool:
    return isinstance(field, serializers.BaseSerializer) or hasattr(field, "child")


class _Serializer(serializers.Serializer[Any]):
    @classmethod
    @cache
    def shared(cls) -> Self:
        """One for all requests, as a list has one for all its elements. Making it is the slow part.

        Call only its ``run_validation`` and ``to_representation``, which keep nothing.
        """
        return cls()

    def get_fields(self) -> dict[str, Any]:
        # DRF constructs every field anew for each request. One with no parts need only be copied.
        return {
            name: deepcopy(field) if _has_parts(field) else copy(field)
            for name, field in self._declared_fields.items()
        }


class Body(_Serializer):
    """A request body. A field that we do not know is an error, as it may be a typing mistake."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := data.keys() - self.fields.keys()):
            known = ", ".join(self.fields) or "none"
            raise serializers.ValidationError(
                {
                    name[:80]: [f"Unknown field. The fields are: {known}."]
                    for name in islice(unknown, SHOWN_FAULTS)
                }
            )
        if isinstance(data, Mapping):
            self._refuse_long_lists(data)
        return super().to_internal_value(data)

    def _refuse_long_lists(self, data: Mapping[str, Any]) -> None:
        """DRF would validate every element first, and only then count them."""
        for name, value in data.items():
            if isinstance(value, list | dict) and hasattr(field := self.fields[name], "child"):
                most = getattr(field, "max_length", None) or limits.LIST_VALUES
                # An object of free JSON, such as metadata, is not gone through.
                is_free = isinstance(value, dict) and isinstance(field.child, _ANYTHING)
                if len(value) > most and not is_free:
                    fault = f"Ensure this field has no more than {most} elements."
                    raise serializers.ValidationError({name: [fault]})


class Reply(_Serializer):
    """Builds a reply, and describes it in the schema. An optional field with no value is absent."""

    def to_representation(self, instance: Any) -> dict[str, Any]:
        shown = {}
        for name, field, attribute in self._sources:
            # DRF's own look-up allows for mappings, methods and paths, at thrice the cost.
            value = getattr(instance, attribute, _UNREAD) if attribute else _UNREAD
            if value is _UNREAD or callable(value) or isinstance(instance, dict):
                try:
                    value = field.get_attribute(instance)
                except SkipField:
                    continue
            value = None if value is None else field.to_representation(value)
            if value is not None or field.required:
                shown[name] = value
        return shown

    @cached_property
    def _sources(self) -> list[tuple[str, Any, str]]:
        """Each field, and the attribute that it shows if that is a plain one."""
        return [
            (name, field, field.source_attrs[0] if len(field.source_attrs) == 1 else "")
            for name, field in self.fields.items()
            if not field.write_only
        ]


class Extended:
    """An object with some more attributes, for a reply that draws on both."""

    def __init__(self, instance: object, /, **more: object) -> None:
        self.__dict__ = more | {"_instance": instance}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._instance, name)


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


class TextOrNull(Text):
    """For a column that holds "" where the API says null."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"allow_null": options.get("required", True)} | options)

    def to_representation(self, value: str) -> Any:
        return value or None


class ChoiceOrNull(serializers.ChoiceField):
    def __init__(self, choices: Any, **options: Any) -> None:
        super().__init__(choices, allow_null=True, **options)

    def to_representation(self, value: str) -> Any:
        return value or None


class Timestamp(serializers.DateTimeField):
    """It ends in +00:00, where DRF's own ends in Z. Routes keep their released form."""

    def to_representation(self, value: datetime) -> str:
        return value.isoformat()


class InnerList(serializers.ListField):
    """A list within a list. It stops at its first fault, or a million could be collected."""

    def run_child_validation(self, data: Any) -> list[Any]:
        values = []
        for at, each in enumerate(data):
            try:
                values.append(self.child.run_validation(each))
            except serializers.ValidationError as error:
                raise serializers.ValidationError({str(at): error.detail}) from None
        return values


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
