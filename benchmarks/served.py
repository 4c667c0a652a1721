"""A portal that a benchmark starts itself, and an editor who is signed in to it."""

import json
import re
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any
from urllib.request import HTTPCookieProcessor, Request, build_opener

from pages import Portal

from diglot import Diglot
from diglot_core.model.roles import AccountRole

DIGLOT = sys.executable, "-m", "diglot"


@contextmanager
def serving(
    corpus: Path, port: str, *more: str, option: str = "--corpus"
) -> Iterator[tuple[str, int]]:
    """Runs a portal, and yields its URL and process id."""
    with subprocess.Popen([*DIGLOT, "serve", option, corpus, "--port", port, *more]) as server:
        url = f"http://127.0.0.1:{port}"
        try:
            Portal(url).wait_until_up()
            yield url, server.pid
        finally:
            server.terminate()


class Editor:
    def __init__(self, url: str, corpus: Path, role: AccountRole = AccountRole.EDITOR) -> None:
        name, password = f"benchmark-{secrets.token_hex(4)}", secrets.token_urlsafe()
        Diglot(corpus).corpus.accounts.add(name, role, password)
        self._url, self._opener = url, build_opener(HTTPCookieProcessor(CookieJar()))
        (self._token,) = re.findall('"writing" content="(.+?)"', self.read("/sign-in"))
        self.ask("session", name=name, password=password)

    def read(self, address: str, body: bytes | None = None) -> str:
        headers = {"X-CSRFToken": self._token, "Content-Type": "application/json"} if body else {}
        with self._opener.open(Request(self._url + address, body, headers)) as reply:
            return str(reply.read().decode())

    def ask(self, path: str, **sent: object) -> Any:
        return json.loads(self.read(f"/api/v1/{path}", json.dumps(sent).encode() if sent else None))
