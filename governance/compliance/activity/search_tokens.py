"""A search's words may name a person, so an address holds them only as a token.

Its key comes from the session. Nothing is stored for an erasure to miss, and a token in a
proxy's log or a browser's history is unreadable once the session has ended.
"""

from cryptography.fernet import InvalidToken, MultiFernet
from django.http import HttpRequest

from memory.web.encryption import cipher


def token_for(request: HttpRequest, words: str) -> str:
    return _cipher(request).encrypt(words.encode()).decode()


def words_in(request: HttpRequest, token: str) -> str | None:
    """None if it is another session's."""
    try:
        return _cipher(request).decrypt(token.encode()).decode()
    except InvalidToken:
        return None


def _cipher(request: HttpRequest) -> MultiFernet:
    return cipher(f"activity search {request.session.session_key}")
