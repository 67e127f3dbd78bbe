import io
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from memory import limits
from memory.errors import Invalid, Refusal, TooLarge
from memory.web.errors import refuse

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


class GuardMiddleware:
    """Refuses what no view should see, shows views' refusals, and keeps memory out of caches."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            _admit(request)
        except Refusal as refusal:
            response = refuse(request, refusal)
        else:
            response = self.get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refuse(request, error) if isinstance(error, Refusal) else None


def _admit(request: HttpRequest) -> None:
    query = request.META.get("QUERY_STRING", "")
    if "\x00" in request.path or "%00" in query:
        raise Invalid("The address holds a NUL character.")
    is_upload = request.content_type == "multipart/form-data"
    limit = limits.IMPORT_BYTES if is_upload else limits.REQUEST_BYTES
    if "chunked" in request.META.get("HTTP_TRANSFER_ENCODING", ""):
        _buffer_chunked_body(request, limit + 1)
    length = str(request.META.get("CONTENT_LENGTH") or "0")
    if length.isdigit() and int(length) > limit:
        _discard_body(request, 4 * limit)
        raise TooLarge(f"The request's body is past the limit of {limit // limits.MIB} MiB.")


def _buffer_chunked_body(request: HttpRequest, most: int) -> None:
    """Django would read a body with no Content-Length as empty."""
    body = io.BytesIO()
    while body.tell() < most and (chunk := request.META["wsgi.input"].read(limits.MIB)):
        body.write(chunk)
    request.META["CONTENT_LENGTH"] = str(body.tell())
    is_whole = body.tell() < most
    body.seek(0)
    # Of a body that is too long, what is left on the connection has to be read and dropped.
    request._stream = body if is_whole else request.META["wsgi.input"]


def _discard_body(request: HttpRequest, most: int) -> None:
    """A client that is cut off while sending sees a reset connection, not our answer."""
    for _ in range(most // limits.MIB):
        if not request.read(limits.MIB):
            break
