"""Lists are paged by their last id, so they stay whole and cheap however long they grow."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, Protocol, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from memory.errors import Invalid
from memory.web.serializers import LARGEST_INTEGER, Reply, Text

Row = TypeVar("Row", bound=Model)
Listed = TypeVar("Listed", covariant=True)

PAGE_SIZE = 50


class PageQuery(serializers.Serializer[Any]):
    cursor = Text(required=False, help_text="Taken from `next`.")
    limit = serializers.IntegerField(default=100, min_value=1, max_value=500)


@cache
def list_of(item: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    """The schema of a list reply. Routes share it, as OpenAPI wants one for each name."""
    return inline_serializer(
        f"{item.__name__}List",
        {"results": item(many=True), "next": serializers.URLField(allow_null=True)},
    )


def whole_list(reply: type[Reply], rows: Iterable[object]) -> dict[str, Any]:
    """A list that is never paged, in the shape of those that are."""
    return {"results": [*map(reply.shared().to_representation, rows)], "next": None}


def list_reply(request: Request, rows: QuerySet[Row], reply: type[Reply]) -> Response:
    page, following = one_page(request, rows)
    return Response(whole_list(reply, page) | {"next": following})


def one_page(
    request: Request, rows: QuerySet[Row], *, key: str = "pk", usual_size: int = 0
) -> tuple[list[Row], str | None]:
    """The rows that were asked for, and the address of the next. ``key`` is a unique text field."""
    query = PageQuery(data=request.query_params)
    query.is_valid(raise_exception=True)
    limit = query.validated_data["limit"]
    if usual_size and "limit" not in request.query_params:
        limit = usual_size
    if cursor := query.validated_data.get("cursor"):
        rows = rows.filter(**{f"{key}__gt": cursor})
    page = list(rows.order_by(key)[: limit + 1])
    if len(page) <= limit:
        return page, None
    last = getattr(page[limit - 1], key)
    return page[:limit], replace_query_param(request.build_absolute_uri(), "cursor", last)


def whole_number(text: str | None, what: str) -> int | None:
    """A number from a query string or a form, or None if it was left out."""
    if not text:
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 11 and int(text) <= LARGEST_INTEGER):
        raise Invalid(f"{what} must be a whole number.")
    return int(text)


class _Sliceable(Protocol[Listed]):
    def __getitem__(self, part: slice, /) -> Iterable[Listed]: ...


@dataclass(frozen=True)
class Page(Generic[Listed]):
    """One page of a list in the browser. It never counts the rows, which is slow on long lists."""

    rows: list[Listed]
    previous: int | None
    following: int | None

    @classmethod
    def of(cls, request: HttpRequest, rows: _Sliceable[Listed]) -> "Page[Listed]":
        number = whole_number(request.GET.get("page"), "The page") or 1
        found = list(rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE + 1])
        return cls(
            found[:PAGE_SIZE], number - 1 or None, number + 1 if len(found) > PAGE_SIZE else None
        )
