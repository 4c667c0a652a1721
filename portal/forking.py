"""Runs the portal under gunicorn, in several processes."""

import gc
from collections.abc import Callable
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from diglot_core.system.processes import end_with_parent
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


def run(
    app: Flask, address: str, workers: int, threads: int, when_ready: Callable[[], None]
) -> None:
    gc.freeze()  # keeps the dictionaries' memory shared between workers
    hooks = {
        "when_ready": lambda _: when_ready(),
        "post_worker_init": lambda _: site_of(app).watch_index(),
    }
    sizes = {"workers": workers, "threads": threads}
    _Server(app, {**_OPTIONS, **hooks, **sizes, "bind": address}).run()
