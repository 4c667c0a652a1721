"""Runs the portal for `diglot serve`: under gunicorn, or under Waitress where that is missing."""

import errno
import socket
import sys
from importlib.util import find_spec

from diglot_core.model.errors import InputError
from diglot_core.model.settings import Settings
from portal.accounts.claiming import claim_path
from portal.application import create_app
from portal.library import create_library
from portal.site import site_of


def serve(
    settings: Settings,
    host: str,
    port: int,
    workers: int,
    threads: int = 4,
    *,
    is_library: bool = False,
) -> None:
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    _check_free(host, port, address)
    app = create_library(settings) if is_library else create_app(settings)
    templates = app.extensions.get("corpora", app).jinja_env
    for name in templates.list_templates():
        templates.get_template(name)
    claim = claim_path(site_of(app).settings)

    def announce() -> None:
        print(f"Diglot is at http://{address}/ (Ctrl+C stops it)", file=sys.stderr, flush=True)
        if claim:
            own = f"127.0.0.1:{port}" if host in ("0.0.0.0", "::") else address
            print(
                f"To make the first account, open http://{own}/{claim}", file=sys.stderr, flush=True
            )

    if sys.platform != "win32" and find_spec("gunicorn"):
        from portal import forking

        forking.run(app, address, workers, threads, announce)
    else:
        from portal import single_process

        site_of(app).watch_index()
        single_process.run(app, host, port, threads, announce)


def _check_free(host: str, port: int, address: str) -> None:
    """Fails at once if the address is unusable. gunicorn would retry for five seconds."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is taken. Choose another with --port.") from error
        raise InputError(f"Cannot listen on {address}: {error.strerror}.") from error
