"""gunicorn's threaded worker, changed so that a slow client holds up nobody else.

gunicorn reads a request and sends its reply on one of `--threads` threads, with no time limit.
Here each connection in use has a thread, and `--threads` is how many pages are made at once.
"""

import socket
import struct
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker
from werkzeug.wsgi import get_content_length

from diglot_core.system.memory import share_one_heap
from portal.load.middleware import run_job
from portal.load.scheduler import Job, Scheduler

RECEIVE_SECONDS = 30
"""The time limit for a whole request to arrive."""
STALL_SECONDS = 60
"""The time limit for a client to accept more of a reply."""
_UNSENT_BYTES = 1 << 17
"""Caps the send queue, or a slow reader would seem stalled while megabytes drained."""


class Worker(ThreadWorker):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        share_one_heap()
        super().__init__(*args, **kwargs)

    def get_thread_pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.cfg.worker_connections)  # they start only when needed

    def load_wsgi(self) -> None:
        super().load_wsgi()
        self._scheduler = Scheduler(self.cfg.threads, lambda: not self.alive)
        self._receiving_since: dict[socket.socket, float] = {}
        self._flask = self.app.wsgi()
        self.wsgi = self._answer

    def handle(self, conn: Any) -> Any:
        client = conn.sock
        conn.data_ready = True  # skips gunicorn's own wait, which takes a second file descriptor
        self._receiving_since[client] = time.monotonic()
        try:
            keep_alive = super().handle(conn)
        finally:
            self._receiving_since.pop(client, None)
        if not keep_alive:
            # This waits for the client, and gunicorn would do it on the thread that accepts.
            close_graceful(conn.sock)
            conn.close = lambda graceful=False: None
        return keep_alive

    def handle_request(self, req: Any, conn: Any) -> Any:
        """A reply that is cut short ends in a reset, even if this process is killed.

        nginx asks in HTTP/1.0, where an orderly close would mean that the reply is complete.
        """
        _limit_stalls(conn.sock)
        _reset_on_close(conn.sock, True)
        try:
            return super().handle_request(req, conn)
        except (ConnectionError, BlockingIOError):  # BlockingIOError means a send timed out
            conn.sock.close()
            return False
        finally:
            _reset_on_close(conn.sock, False)

    def murder_keepalived(self, force: bool = False) -> None:
        """Also drops requests that arrive too slowly. gunicorn calls this every second."""
        super().murder_keepalived(force)
        overdue = time.monotonic() - (RECEIVE_SECONDS if self.alive else 1)
        for client, since in self._receiving_since.copy().items():
            if force or since < overdue:
                with suppress(OSError):
                    client.shutdown(socket.SHUT_RDWR)

    def _answer(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        client = environ["gunicorn.socket"]
        _receive_body(environ, self._flask.config["MAX_CONTENT_LENGTH"])
        self._receiving_since.pop(client, None)
        job = Job(self._scheduler, lambda: _has_left(client))
        return run_job(job, self._flask, environ, start_response)


def _receive_body(environ: WSGIEnvironment, most: int) -> None:
    """Buffers the body before the request takes a page slot. Flask refuses one over `most`."""
    if (promised := get_content_length(environ) or 0) <= most:
        body = environ["wsgi.input"].read(most + 1)
        if len(body) < promised:
            raise ConnectionAbortedError
        environ["wsgi.input"] = BytesIO(body)


def _has_left(client: socket.socket) -> bool:
    try:
        # Through the base class, since a TLS socket takes no flags.
        return not socket.socket.recv(client, 1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except OSError as error:
        return not isinstance(error, BlockingIOError)


def _limit_stalls(client: socket.socket) -> None:
    client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, struct.pack("ll", STALL_SECONDS, 0))
    with suppress(OSError):  # a Unix socket has no such option
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES)


def _reset_on_close(client: socket.socket, resets: bool) -> None:
    with suppress(OSError):  # closed already
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))
