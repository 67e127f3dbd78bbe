"""The query string of a list that can be cut to a period."""

import re
from datetime import datetime, timedelta
from typing import Any

from rest_framework import serializers

from memory.web.serializers import Body, Moment, Text

_DAY = re.compile(r"\d{4}-?\d\d-?\d\d")
#: In a query string, a + that was not encoded arrives as a space.
_LOST_PLUS = re.compile(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$")


class Since(Moment):
    def to_internal_value(self, value: Any) -> datetime:
        is_text = isinstance(value, str)
        return super().to_internal_value(_LOST_PLUS.sub(r"\1+\2", value) if is_text else value)


class Until(Since):
    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        return moment + timedelta(days=1, microseconds=-1) if _DAY.fullmatch(value) else moment


class Period(Body):
    since = Since(required=False, help_text="At or after. ISO 8601; with no offset, UTC.")
    until = Until(required=False, help_text="At or before. A date alone takes in that whole day.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.keys() >= {"since", "until"} and attrs["until"] < attrs["since"]:
            raise serializers.ValidationError({"until": "The period ends before it begins."})
        return attrs


class Paging(Body):
    """Unlike PageQuery it refuses other names, as a mistyped filter would seem to have held."""

    cursor = Text(required=False, help_text="Taken from `next`.")
    limit = serializers.IntegerField(default=100, min_value=1, max_value=500)
