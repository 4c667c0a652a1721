"""Tells a request made at the portal's own machine from one that may have been passed on."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import request

from portal.site import current_site, library_url

_PROXY_WORDS = "forward", "via", "proxy", "real-ip", "client-ip", "connecting-ip", "original"


def is_this_computer(host: str | None) -> bool:
    with suppress(ValueError):
        address = ip_address(host or "")
        return (getattr(address, "ipv4_mapped", None) or address).is_loopback
    return host == "localhost"


def is_from_this_computer() -> bool:
    """False in any doubt. A proxy that leaves no trace at all cannot be told from a browser."""
    headers, root = request.headers, library_url() or f"{request.script_root}/"
    is_passed_on = (
        current_site().settings.proxies
        or root != "/"
        or request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0"  # as nginx sends by default
        or any(word in name.lower() for name, _ in headers for word in _PROXY_WORDS)
    )
    return (
        is_this_computer(request.remote_addr)
        and is_this_computer(urlsplit(request.host_url).hostname)
        and not is_passed_on
    )
