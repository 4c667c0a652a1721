"""Runs the portal under Waitress, where gunicorn does not run: on Windows."""

from collections.abc import Callable, Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask
from waitress.server import create_server

from portal.load.middleware import run_job
from portal.load.scheduler import Job, Scheduler

_CONNECTIONS = 100


def run(app: Flask, host: str, port: int, threads: int, when_ready: Callable[[], None]) -> None:
    """`threads` pages are made at once. Other requests wait in the scheduler, on idle threads."""
    scheduler = Scheduler(threads, lambda: False)

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        job = Job(scheduler, environ["waitress.client_disconnected"])
        return run_job(job, app, environ, start_response)

    server = create_server(
        answer,
        host=host,
        port=port,
        threads=_CONNECTIONS,
        connection_limit=_CONNECTIONS,
        channel_request_lookahead=1,  # lets it notice a client that has left
        max_request_body_size=4 * app.config["MAX_CONTENT_LENGTH"],
        clear_untrusted_proxy_headers=False,  # DIGLOT_PROXIES decides which to believe
    )
    when_ready()
    server.run()
