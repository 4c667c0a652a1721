"""Diglot's commands and its servers as real processes."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener

import regex

from diglot_core.model.errors import UnavailableError
from tests.editors import PASSWORD

ROOT = Path(__file__).parents[2]


def environment_of(settings):
    named = {
        "DIGLOT_CORPUS": settings.folder,
        "DIGLOT_DATABASE_URL": settings.database_url,
        "DIGLOT_SEARCH_URL": settings.search_url,
        "DIGLOT_TIMEOUT": settings.timeout,
    }
    return {name: str(value) for name, value in named.items() if value}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def start(settings, *words, under=(), **variables):
    return subprocess.Popen(
        [*under, sys.executable, "-m", "diglot", *map(str, words)],
        env=os.environ | environment_of(settings) | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def finish(process):
    output, _ = process.communicate(timeout=300)
    assert process.returncode == 0, output
    return output


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(UnavailableError):
            if condition():
                return
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def portal(settings, **variables):
    """`diglot serve`, set up by variables alone. Its `output` is there once it has stopped."""
    port = free_port()
    variables = {"DIGLOT_PORT": str(port), "DIGLOT_WORKERS": "1"} | variables
    process = start(settings, "serve", **variables)
    visitor = Visitor(f"http://127.0.0.1:{port}")
    visitor.process = process
    try:
        assert visitor.url in process.stdout.readline()
        yield visitor
    finally:
        process.terminate()
        output, _ = process.communicate(timeout=30)
        visitor.output = re.sub("To make the first account.*\n", "", output)


class Visitor:
    """Gives a reply's status and its JSON. Portals on one host share cookies, as behind a proxy."""

    def __init__(self, url):
        self.url, self.headers = url, {"Content-Type": "application/json"}
        self.opener = build_opener(HTTPCookieProcessor(CookieJar()))

    def get(self, path, **parameters):
        return self._ask(f"{path}?{urlencode(parameters)}", None)

    def post(self, path, **sent):
        return self._ask(f"/api/v1/{path}", json.dumps(sent).encode())

    def total(self, q):
        return self.get("/api/v1/search", q=q)[1].get("total")

    def sign_in(self, name, password=PASSWORD):
        with self.opener.open(f"{self.url}/sign-in", timeout=60) as page:
            token = regex.search('"writing" content="(.+?)"', page.read().decode())[1]
        self.headers["X-CSRFToken"] = token
        return self.post("session", name=name, password=password)[0]

    def _ask(self, target, body):
        try:
            reply = self.opener.open(Request(self.url + target, body, self.headers), timeout=60)
        except HTTPError as error:
            reply = error
        with reply:
            is_json = reply.headers.get_content_type() == "application/json"
            return reply.status, json.load(reply) if is_json else reply.read().decode()


class OwnServer:
    """One of .ci's servers, for a test to stop. Its data outlives a restart."""

    def __init__(self, script, folder, stop_signal, **variables):
        self.port, self.folder, self._stop_signal = free_port(), folder, stop_signal
        self._command = [ROOT / ".ci" / script, str(self.port), folder]
        self._environment = os.environ | variables

    def start(self):
        with (self.folder / "output").open("a") as log:
            self._process = subprocess.Popen(
                self._command, env=self._environment, stdout=log, stderr=log
            )
        eventually(self._listens, 300)

    def stop(self):
        self._process.send_signal(self._stop_signal)
        self._process.wait(60)

    @contextmanager
    def frozen(self):
        """It keeps its connections, and answers none."""
        self._process.send_signal(signal.SIGSTOP)
        tasks = Path(f"/proc/{self._process.pid}/task").glob("*/children")
        children = [int(pid) for task in tasks for pid in task.read_text().split()]
        for pid in children:
            os.kill(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            for pid in *children, self._process.pid:
                os.kill(pid, signal.SIGCONT)

    def _listens(self):
        assert self._process.poll() is None, (self.folder / "output").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
