"""Which addresses the product may call. These are pure checks: nothing here connects."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import SplitResult, urlsplit

from memory.errors import Invalid
from memory.text.detectors import credentials

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

VARIABLE = "MNEMOGATE_PRIVATE_ENDPOINTS"
URL_CHARACTERS = 2_000

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
#: What some versions of Python call global: protocol assignments, tunnels, and Azure's host.
_NOT_PUBLIC = [
    ip_network(each)
    for each in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "2002::/16")
]


def parse_url(url: str, *, is_secret: bool = False) -> SplitResult:
    """Its messages never quote the address, which may hold a secret by mistake.

    One that ``is_secret`` is kept encrypted, and so may hold a key, as chat services' do.
    """
    if len(url) > URL_CHARACTERS or not (url.isascii() and url.isprintable()) or " " in url:
        raise Invalid(
            f"An address has up to {URL_CHARACTERS:,} ASCII characters and no spaces. "
            "Percent-encode the others."
        )
    try:
        parts = urlsplit(url)
        is_valid = bool((parts.hostname or "").encode("idna")) and parts.port != 0
    except ValueError:
        raise Invalid("The address has no valid host and port.") from None
    if parts.scheme not in ("http", "https") or not is_valid:
        raise Invalid("An address starts with https:// or http://, and then a host.")
    if "@" in parts.netloc or (not is_secret and credentials.find(url)):
        raise Invalid("Leave passwords and keys out of the address.")
    return parts


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST:
            return False
    is_listed = any(address in network for network in _NOT_PUBLIC)
    return address.is_global and not (address.is_multicast or is_listed)


def why_refused(
    host: str, *, encrypted: bool, allowed: Sequence[Network], may_be_private: bool = False
) -> str:
    """Why this numeric address may not be called, or nothing if it may."""
    address = ip_address(host.partition("%")[0])
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if any(address in network for network in allowed):
        return ""
    if not is_public(address):
        why = f"Its address is private. The operator can allow it with {VARIABLE}."
        return "" if may_be_private else why
    return "" if encrypted else "A public address needs https, or memory would travel in the clear."
