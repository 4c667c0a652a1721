"""Runs the portal under gunicorn, for `diglot serve`."""

import errno
import gc
import socket
import sys
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from diglot_core.model.errors import InputError
from diglot_core.model.settings import Settings
from diglot_core.system.processes import end_with_parent
from portal.application import create_app
from portal.site import site_of

_OPTIONS = {
    "worker_class": "portal.load.worker.Worker",
    "limit_request_line": 8190,  # gunicorn's maximum; a pasted sentence travels in the URL
    "graceful_timeout": 5,
    "loglevel": "warning",
    "control_socket_disable": True,
    # Otherwise a killed server's worker lives until its slowest download ends.
    "post_fork": lambda _, worker: end_with_parent(worker.ppid),
}


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, options: dict[str, Any]) -> None:
        self._app, self._options = app, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app


def serve(settings: Settings, host: str, port: int, workers: int, threads: int = 4) -> None:
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    _check_free(host, port, address)
    app = create_app(settings)
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    gc.freeze()  # keeps the dictionaries' memory shared between workers

    def announce(_: object) -> None:
        print(f"Diglot is at http://{address}/ (Ctrl+C stops it)", file=sys.stderr, flush=True)

    hooks = {"when_ready": announce, "post_worker_init": lambda _: site_of(app).watch_index()}
    sizes = {"workers": workers, "threads": threads}
    _Server(app, {**_OPTIONS, **hooks, **sizes, "bind": address}).run()


def _check_free(host: str, port: int, address: str) -> None:
    """Fails at once if the address is unusable. gunicorn would retry for five seconds."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is taken. Choose another with --port.") from error
        raise InputError(f"Cannot listen on {address}: {error.strerror}.") from error
