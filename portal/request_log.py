"""Logs a line of JSON for each request, without bodies, cookies or headers."""

import json
import logging
import sys
import time
from datetime import UTC, datetime
from io import TextIOWrapper
from logging.handlers import WatchedFileHandler
from pathlib import Path

from flask import Flask, Response, g, request, request_started

from diglot_core.model.errors import InputError
from diglot_core.model.schemas import Search
from diglot_core.system.files import make_private_file, restrict_to_owner

_LOGGED = frozenset(Search.__struct_fields__)
"""Any other parameter might be a password that was sent to the wrong place."""


class _PrivateFileHandler(WatchedFileHandler):
    """Keeps the log readable only by its owner, after a rotation too."""

    def _open(self) -> TextIOWrapper:
        make_private_file(Path(self.baseFilename))
        restrict_to_owner(Path(self.baseFilename))
        return super()._open()


def install(app: Flask, destination: str) -> None:
    handler = _handler(destination)

    def log(response: Response) -> Response:
        start, line = g.get("start", time.monotonic()), _describe(response)

        def write() -> None:
            line["ms"] = round(1000 * (time.monotonic() - start))
            handler.handle(logging.makeLogRecord({"msg": _printable(line)}))

        if response.direct_passthrough:  # a static file, for which `call_on_close` never fires
            write()
        else:
            response.call_on_close(write)
        return response

    request_started.connect(_start_clock, app)
    app.after_request(log)


def _handler(destination: str) -> logging.Handler:
    if destination == "-":
        return logging.StreamHandler(sys.stdout)
    try:
        return _PrivateFileHandler(destination, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot log requests to {destination}: {error.strerror}.") from error


def _start_clock(_: Flask) -> None:
    g.start = time.monotonic()


def _describe(response: Response) -> dict[str, object]:
    return {
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "client": request.remote_addr,
        "method": request.method,
        "path": request.script_root + request.path,
        "query": {name: value for name, value in request.args.items() if name in _LOGGED},
        "status": response.status_code,
    }


def _printable(line: dict[str, object]) -> str:
    """Encodes JSON with control characters escaped, and other Unicode left readable."""
    text = json.dumps(line, ensure_ascii=False)
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)
