"""What searches and runs both take."""

import re
from datetime import datetime
from typing import Any

from rest_framework import serializers

from memory.web.serializers import Body, Fraction, Moment


class LastMoment(Moment):
    """A date alone means the end of that day, so that `since` and `until` can name one day."""

    def to_internal_value(self, value: Any) -> datetime:
        if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value):
            value += "T23:59:59.999999"
        return super().to_internal_value(value)


class Narrowed(Body):
    since = Moment(required=False, allow_null=True, help_text="The earliest `occurred_at`.")
    until = LastMoment(required=False, allow_null=True, help_text="The latest `occurred_at`.")
    filter = serializers.DictField(
        required=False, allow_null=True, help_text="On metadata, as for `/items/search`."
    )
    min_relevance = Fraction(
        required=False, allow_null=True, help_text="Leave out what is less relevant. Start at 0.15."
    )
