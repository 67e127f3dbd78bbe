"""Searches whose words may name a person, and that Back and reload must still bring back.

The form is posted, and is answered with an address that holds those words only encrypted. The key
comes from the session. So nothing is stored for an erasure to miss, and an address in a proxy's
log or a browser's history is unreadable once the session has ended.
"""

import zlib
from collections.abc import Callable
from functools import wraps
from typing import Any

from cryptography.fernet import InvalidToken, MultiFernet
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase, QueryDict

from memory.web.encryption import cipher
from memory.workspaces.pages.base import PageRequest, View, done

TOKEN = "search"
#: Proxies refuse an address much longer than this.
LONGEST_TOKEN = 3_500


class SearchRequest(PageRequest):
    #: The filters in the address, along with the private fields in the clear.
    search: QueryDict


def private_search(
    *private: str, authorize: Callable[..., object] | None = None, unless_posted: str = ""
) -> Callable[[View], View]:
    """Give a page ``request.search``, and keep the ``private`` fields unreadable in its address.

    ``request.GET`` keeps the token, so links made with ``{% querystring %}`` keep the words.
    ``authorize`` gets the actor and the route's ids, to refuse a POST as the view would.
    A POST with the field ``unless_posted`` is another form of the page, and is left to the view.
    With no ``private`` fields, the page only follows a search that was made on another.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def wrapper(request: SearchRequest, **route: Any) -> HttpResponseBase:
            request.search = request.GET.copy()
            try:
                _overwrite(request.search, _decrypted(request))
            except InvalidToken:
                messages.warning(
                    request, "A search lasts only for the sign-in that made it. Type it again."
                )
                return _go_to(request, _without(request.GET, TOKEN))
            is_another_form = not private or (unless_posted and unless_posted in request.POST)
            if request.method == "POST" and not is_another_form:
                if authorize:
                    authorize(request.actor, *route.values())
                request.search = _posted(request)
                query = _encrypted(request, private)
                if len(query.get(TOKEN, "")) <= LONGEST_TOKEN:
                    return _go_to(request, query)
                messages.warning(request, "This search is too long for Back or Next to keep it.")
            return view(request, **route)

        return wrapper

    return decorate


def _posted(request: SearchRequest) -> QueryDict:
    """What is posted, over what the address says. A new search starts on its first page."""
    given = _without(request.search, TOKEN, "page")
    _overwrite(given, _without(request.POST, "csrfmiddlewaretoken"))
    return _without(given, *(name for name in given if not given.get(name, "").strip()))


def _encrypted(request: SearchRequest, private: tuple[str, ...]) -> QueryDict:
    query = _without(request.search, *private)
    if words := _without(request.search, *query).urlencode():
        query[TOKEN] = _cipher(request).encrypt(zlib.compress(words.encode())).decode()
    return query


def _decrypted(request: PageRequest) -> QueryDict:
    if not (token := request.GET.get(TOKEN)):
        return QueryDict()
    return QueryDict(zlib.decompress(_cipher(request).decrypt(token.encode())))


def _cipher(request: PageRequest) -> MultiFernet:
    return cipher(f"private search {request.session.session_key}")


def _overwrite(query: QueryDict, newer: QueryDict) -> None:
    for name, values in newer.lists():
        query.setlist(name, values)


def _without(query: QueryDict, *names: str) -> QueryDict:
    rest = query.copy()
    for name in names:
        rest.pop(name, None)
    return rest


def _go_to(request: PageRequest, query: QueryDict) -> HttpResponse:
    return done(request, f"{request.path}?{query.urlencode()}".removesuffix("?"))
