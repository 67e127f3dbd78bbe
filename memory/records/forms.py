"""The Memory page's filters."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Self

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone

from memory import limits
from memory.errors import Invalid, NotFound
from memory.records import selectors
from memory.records.filters import NO_SOURCE, STATES, Filters, Typed, check_filter
from memory.records.models import RecordKind, Source, Trust
from memory.web.serializers import LARGEST_INTEGER
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.pages.private_search import SearchRequest

#: These can name people, so an address holds them only encrypted.
PRIVATE_FIELDS = ("q", "origin", "metadata")
_RARE = ("source", "trust", "metadata", "since", "until", "as_of")
_OF_RECALL = ("q", "agent", "subject", "kind", "since", "until")


class _Choice(forms.ChoiceField):
    def __init__(self, label: str, choices: Iterable[tuple[str, str]] = ()) -> None:
        super().__init__(
            label=label,
            required=False,
            choices=[("", f"Any {label.lower()}"), *choices],
            widget=forms.Select({"aria-label": label}),
        )


class _Words(forms.CharField):
    def __init__(self, label: str, hint: str, most: int, kind: str = "text") -> None:
        shown = {"type": kind, "class": "grow", "aria-label": label, "placeholder": hint}
        super().__init__(
            label=label, required=False, max_length=most, widget=forms.TextInput(shown)
        )

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # With a maxlength, a browser would silently cut what is pasted.
        return {}


class _Moment(forms.Field):
    def __init__(self, label: str) -> None:
        widget = forms.TextInput({"type": "datetime-local"})
        super().__init__(label=label, required=False, widget=widget)

    def to_python(self, value: Any) -> datetime | None:
        if not value:
            return None
        try:
            moment = datetime.fromisoformat(value)
            return (
                moment.astimezone(UTC) if timezone.is_aware(moment) else moment.replace(tzinfo=UTC)
            )
        except (ValueError, OverflowError):
            raise ValidationError("Give the time as 2026-03-01T09:00.") from None

    def prepare_value(self, value: Any) -> Any:
        """A link may give an offset, for which the browser would leave the field empty."""
        with suppress(ValidationError):
            if moment := self.to_python(value):
                return moment.replace(tzinfo=None).isoformat(timespec="milliseconds")
        return value


def _titled(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(each, each.capitalize()) for each in values]


class FilterForm(forms.Form):
    q = _Words("Words", "Words, a key or a customer id", limits.QUERY_CHARACTERS, "search")
    subject = forms.CharField(required=False, widget=forms.HiddenInput)
    run = forms.CharField(required=False, widget=forms.HiddenInput)
    agent = _Choice("Agent")
    kind = _Choice("Kind", _titled(RecordKind.values))
    status = _Choice("Status", _titled(STATES))
    origin = _Words("Origin starts with", "Origin starts with", limits.ORIGIN_CHARACTERS)
    source = _Choice("Source", [*_titled(Source.values), (NO_SOURCE, "None stated")])
    trust = _Choice("Trust", _titled(map(str, Trust.labels)))
    metadata = _Words("Metadata", "Metadata: name=value, or JSON", limits.NOTE_CHARACTERS)
    since = _Moment("From")
    until = _Moment("Until")
    as_of = _Moment("Live at")
    page = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_INTEGER)

    def __init__(self, actor: Actor, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        agent: Any = self.fields["agent"]
        agent.choices = [*agent.choices, *people.agents(actor).values_list("id", "name")]

    @classmethod
    def of(cls, request: SearchRequest) -> Self:
        """``origin_of`` is a record's id."""
        data = request.search.dict()
        if (record_id := data.get("origin_of")) and "origin" not in data:
            data["origin"] = selectors.record(request.actor, str(record_id)).origin
            if not data["origin"]:
                raise NotFound("That record states no origin.")
        return cls(request.actor, data)

    def clean_metadata(self) -> dict[str, Any]:
        typed = self.cleaned_data["metadata"]
        if not typed:
            return {}
        name, equals, value = typed.partition("=")
        if equals and name and not typed.startswith("{"):
            return {name.strip(): Typed(value.strip())}
        try:
            if isinstance(wanted := json.loads(typed), dict):
                check_filter(wanted)
                return wanted
        except Invalid as refusal:
            raise ValidationError(refusal.detail) from None
        except (ValueError, RecursionError):
            pass
        raise ValidationError('Give a field as ticket=T-17, or JSON such as {"n": {"$gt": 2}}.')

    def clean_until(self) -> datetime | None:
        until: datetime | None = self.cleaned_data["until"]
        if until and until < (self.cleaned_data.get("since") or until):
            raise ValidationError("It is before “From”.")
        return until

    def filters(self) -> Filters:
        chosen = self.cleaned_data
        return Filters(
            kinds=[chosen["kind"]] if chosen["kind"] else [],
            trust=Trust[chosen["trust"].upper()] if chosen["trust"] else None,
            words=chosen["q"],
            **{n: chosen[n] for n in ("source", "status", "origin", "since", "until", "metadata")},
        )

    @property
    def is_filtered(self) -> bool:
        return any(name != "page" for name in self._given)

    @property
    def uses_rare_fields(self) -> bool:
        return any(name in _RARE for name in self._given)

    @property
    def has_more_than_recall_takes(self) -> bool:
        return any(name not in _OF_RECALL for name in self._given)

    @property
    def _given(self) -> list[str]:
        return [name for name in self.fields if self.data.get(name, "").strip()]
