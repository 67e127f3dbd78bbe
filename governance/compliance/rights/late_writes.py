"""A write that waited in a client through an outage must not bring back someone erased since."""

from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.utils import timezone
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from governance.compliance.rights import traces
from memory.clean_input import strings_in
from memory.errors import Conflict, Invalid
from memory.web.pagination import whole_number

if TYPE_CHECKING:
    from rest_framework.views import APIView

HEADER = "Mnemogate-Waited"
#: Any further back, and an agent could ask who has ever been erased.
LONGEST_WAIT = timedelta(hours=24)


class NotErasedSince(BasePermission):
    """The header counts seconds, so the caller's clock need not agree with ours."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        workspace = getattr(request.auth, "workspace", None)
        if not (workspace and (seconds := whole_number(request.headers.get(HEADER), HEADER))):
            return True
        if (waited := timedelta(seconds=seconds)) > LONGEST_WAIT:
            raise Invalid(f"{HEADER} is at most {LONGEST_WAIT.total_seconds():.0f} seconds.")
        erased = traces.erased_since(workspace, timezone.now() - waited)
        if erased and (
            any(map(erased.is_one, _subjects_in(request.data)))
            or any(map(erased.spellings_in, strings_in(request.data)))
        ):
            raise Conflict("It is about someone who was erased while it waited.", code="erased")
        return True


def _subjects_in(body: Any) -> list[str]:
    """Of a write, or of each record of a batch. The body has not been validated yet."""
    records = body.get("records") if isinstance(body, dict) else None
    parts = [body, *(records if isinstance(records, list) else ())]
    named = (each.get("subject") for each in parts if isinstance(each, dict))
    return [each for each in named if isinstance(each, str)]
