"""Verifies the certificate of a remote database, unless `sslmode` says otherwise."""

import os
import ssl
from collections.abc import Mapping
from ipaddress import ip_address
from pathlib import Path
from typing import Any


def tls_defaults(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """TLS parameters to add for libpq, whose default would send the password unverified."""

    def given(name: str) -> str:
        return str(parameters.get(name) or os.environ.get(f"PG{name.upper()}", ""))

    hosts = f"{given('host')},{given('hostaddr')}".split(",")
    # A service's file has its own settings, which a parameter would override.
    if given("sslmode") or given("service") or all(map(_is_this_machine, hosts)):
        return {}
    if given("sslrootcert") or Path("~/.postgresql/root.crt").expanduser().exists():
        return {"sslmode": "verify-full"}
    authorities = ssl.get_default_verify_paths().cafile or "system"
    return {"sslmode": "verify-full", "sslrootcert": authorities}


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host in ("", "localhost") or host.startswith(("/", "@"))  # or a Unix socket
