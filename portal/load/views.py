"""Connects Flask's requests to the scheduler. Without the portal's own worker, nothing waits."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from ipaddress import IPv6Address, IPv6Network
from typing import ParamSpec

from flask import Flask, Response, request

from diglot_core.system import pacing
from diglot_core.system.circuit_breaker import waited
from portal.load.scheduler import Job

P = ParamSpec("P")


def install(app: Flask) -> None:
    app.before_request(_name_visitor)
    # Every example has a link, so this gives a long page checkpoints while it is rendered.
    app.url_defaults(lambda _endpoint, _values: pacing.checkpoint())


def current_job() -> Job | None:
    job = pacing.pacer.get()
    return job if isinstance(job, Job) else None


def download(view: Callable[P, Response]) -> Callable[P, Response]:
    """For a view that streams a file. A failure before its first bytes is an ordinary error."""

    @wraps(view)
    def answer(*arguments: P.args, **options: P.kwargs) -> Response:
        if job := current_job():
            job.is_download = True
            job.mark_costly()
        response = view(*arguments, **options)
        if request.method != "HEAD":
            waited.set(None)  # a file may ask the search server for longer than a page may
            chunks = response.iter_encoded()
            response.response = _joined(next(chunks, b""), chunks)
        return response

    return answer


def visitor_at(address: str) -> str:
    """One IPv6 subscriber has a whole /64 network to choose addresses from."""
    with suppress(ValueError):
        parsed = IPv6Address(address)
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address


def _name_visitor() -> None:
    if (job := current_job()) and request.method in ("GET", "HEAD"):
        job.visitor = visitor_at(request.remote_addr or "unknown")


def _joined(first: bytes, rest: Iterator[bytes]) -> Iterator[bytes]:
    """Unlike a `chain`, it can be closed, which frees the file that is being read."""
    yield first
    yield from rest
