"""Addresses that are set aside for examples, and so are nobody's."""

import ipaddress
import re
from contextlib import suppress

from memory.text.spans import Span

# RFC 2606
_DOMAIN = re.compile(r"[@.](?:example\.(?:com|net|org)|example|test|invalid|localhost)\Z", re.I)
# RFC 5737 and RFC 3849
_NETWORKS = tuple(
    map(
        ipaddress.ip_network,
        ("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32"),
    )
)


def is_reserved(text: str, span: Span) -> bool:
    written = text[span.start : span.end]
    if span.label == "ip-address":
        with suppress(ValueError):  # the span may have been joined with a neighbour's
            return any(ipaddress.ip_address(written) in network for network in _NETWORKS)
    return span.label == "email" and bool(_DOMAIN.search(written))
