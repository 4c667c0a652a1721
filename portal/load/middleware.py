"""Runs a WSGI application under the scheduler."""

import logging
from collections.abc import Callable, Iterable, Iterator
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wsgi import ClosingIterator

from diglot_core.model.errors import DiglotError
from diglot_core.system.pacing import pacer
from portal.load.scheduler import BusyError, Job, VisitorLeftError

_log = logging.getLogger(__name__)


def run_job(
    job: Job, app: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse
) -> Iterable[bytes]:
    """The reply is sent after this returns, when the job holds no page slot or turn."""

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
    job.rest()
    close: Callable[[], None] = getattr(body, "close", lambda: None)
    return ClosingIterator(_in_turns(job, iter(body)), [finish, close])


def _in_turns(job: Job, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Any failure becomes ConnectionAbortedError, on which the worker resets the connection."""
    try:
        while True:
            job.resume()
            chunk = next(chunks, None)
            job.rest()
            if chunk is None:
                return
            yield chunk
    except VisitorLeftError as error:
        raise ConnectionAbortedError from error
    except Exception as error:
        is_expected = isinstance(error, DiglotError | BusyError)
        _log.warning("A download was cut short: %s", error, exc_info=not is_expected)
        raise ConnectionAbortedError from error
