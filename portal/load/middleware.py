"""Runs a WSGI application under the scheduler."""

import logging
from collections.abc import Callable, Iterable, Iterator
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wsgi import ClosingIterator

from diglot_core.model.errors import DiglotError
from diglot_core.system.pacing import pacer
from portal.load.scheduler import Job, VisitorLeftError

_log = logging.getLogger(__name__)


def run_job(
    job: Job, app: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse
) -> Iterable[bytes]:
    """Runs one request. Its page slot or turn is released before the reply is sent."""

    def finish() -> None:
        pacer.set(None)
        job.finish()

    pacer.set(job)
    try:
        job.start()
        body = app(environ, start_response)
    except BaseException:
        finish()
        raise
    if not job.is_download:
        finish()
        return body
    job.yield_turn()
    close: Callable[[], None] = getattr(body, "close", lambda: None)
    return ClosingIterator(_in_turns(job, iter(body)), [finish, close])


def _in_turns(job: Job, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Makes each chunk in a turn of its own. On a failure the worker resets the connection."""
    try:
        while True:
            job.resume()
            chunk = next(chunks, None)
            job.yield_turn()
            if chunk is None:
                return
            yield chunk
    except VisitorLeftError as error:
        raise ConnectionAbortedError from error
    except Exception as error:
        is_expected = isinstance(error, DiglotError)
        _log.warning("A download was cut short: %s", error, exc_info=not is_expected)
        raise ConnectionAbortedError from error
