"""Connects Flask's requests to the scheduler. Without the portal's own worker, nothing waits."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from ipaddress import IPv6Address, IPv6Network
from typing import ParamSpec

from flask import Flask, Response, current_app, request

from diglot_core.system import pacing
from diglot_core.system.circuit_breaker import waited
from portal.load.scheduler import Job

P = ParamSpec("P")


def install(app: Flask) -> None:
    app.before_request(_identify_visitor)
    # Every example has a link, so this gives a long page checkpoints while it is rendered.
    app.url_defaults(lambda _endpoint, _values: pacing.checkpoint())


def current_job() -> Job | None:
    job = pacing.pacer.get()
    return job if isinstance(job, Job) else None


def download(view: Callable[P, Response]) -> Callable[P, Response]:
    """Schedules a view as a download. A failure before its first chunk gets an error reply."""

    @wraps(view)
    def answer(*arguments: P.args, **options: P.kwargs) -> Response:
        if job := current_job():
            job.is_download = True
            job.mark_costly()
        response = view(*arguments, **options)
        if request.method != "HEAD":
            waited.set(None)  # a download may wait longer for the search server than a page
            chunks = response.iter_encoded()
            response.response = _joined(next(chunks, b""), chunks)
        return response

    return answer


def visitor_at(address: str) -> str:
    """Identifies a visitor by address, or by /64 network, which one IPv6 subscriber holds."""
    with suppress(ValueError):
        parsed = IPv6Address(address)
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address


def _identify_visitor() -> None:
    view = current_app.view_functions.get(request.endpoint or "")
    is_read = request.method in ("GET", "HEAD") or hasattr(view, "only_reads")
    if (job := current_job()) and is_read:
        job.visitor = visitor_at(request.remote_addr or "unknown")


def _joined(first: bytes, rest: Iterator[bytes]) -> Iterator[bytes]:
    """Chains the chunks in a generator, so that closing it frees the file being read."""
    yield first
    yield from rest
