"""Mixed load from many clients, with an import and edits going on. It changes the corpus.

    python benchmarks/soak.py CORPUS FILE_TO_ADD

It serves the corpus itself, and reads its workers' memory from Linux's /proc.
"""

import argparse
import json
import re
import secrets
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, Request, build_opener

from load import Use, draw_uses, mixed
from pages import Portal
from scale import summary

from corpus.editing.accounts import Accounts
from corpus.editing.roles import AccountRole
from diglot import Diglot

_DIGLOT = sys.executable, "-m", "diglot"
_SECONDS_BETWEEN_EDITS = 1


class Editor:
    def __init__(self, url: str, diglot: Diglot) -> None:
        name, password = f"soak-{secrets.token_hex(4)}", secrets.token_urlsafe()
        Accounts(diglot.corpus.store.database).add(name, AccountRole.EDITOR, password)
        self._url, self._opener = url, build_opener(HTTPCookieProcessor(CookieJar()))
        with self._opener.open(f"{url}/sign-in") as page:
            (self._token,) = re.findall('"writing" content="(.+?)"', page.read().decode())
        self.ask("session", name=name, password=password)

    def ask(self, path: str, **sent: object) -> Any:
        body = json.dumps(sent).encode() if sent else None
        headers = {"X-CSRFToken": self._token, "Content-Type": "application/json"}
        with self._opener.open(Request(f"{self._url}/api/v1/{path}", body, headers)) as reply:
            return json.load(reply)

    def edit(self, use: Use, kind: int, portal: Portal) -> None:
        if kind == 0:
            self.ask(f"pairs/{use.pair}/hiding", hidden=True)
        elif kind == 1:
            sheet = self.ask(f"pairs/{use.pair}/links")
            self.ask(f"pairs/{use.pair}/links", marks=sheet["marks"][:1], seen=sheet["version"])
        else:
            side = portal.search(q=use.word, limit=0)["side"]
            self.ask("entries/verdict", **_entry(use, side), verdict="sure")


def _entry(use: Use, side: str) -> dict[str, str]:
    return {"side": side, "headword": use.word, "translation": use.pair}


def find(use: Use, portal: Portal) -> Any:
    found = portal.search(q=use.word + use.following, document=use.document, limit=200)
    return next((hit for hit in found["hits"] if hit["id"] == use.pair and not found["next"]), None)


def is_kept(use: Use, kind: int, portal: Portal) -> bool:
    """As a reader finds it, so the index must have it too."""
    if kind == 2:
        found = portal.search(q=use.word, headword=use.word, limit=0)
        return any(each["text"] == use.pair for each in found["translations"])
    hit = find(use, portal)
    return hit is None if kind == 0 else hit is not None and len(hit["links"]) == 1


def read(portal: Portal, uses: list[Use], seed: int, end: float) -> list[tuple[int, float]]:
    replies, addresses = [], mixed(uses, seed)
    while time.monotonic() < end:
        try:
            replies.append((200, portal.milliseconds(next(addresses))))
        except HTTPError as error:
            replies.append((error.code, 0.0))
    return replies


def memory(server: int) -> Counter[str]:
    """The most that a worker holds, in MB."""
    most: Counter[str] = Counter()
    for worker in Path(f"/proc/{server}/task/{server}/children").read_text().split():
        sizes = re.findall(r"(VmHWM|RssAnon):\s+(\d+)", Path(f"/proc/{worker}/status").read_text())
        most |= Counter({name: int(size) // 1024 for name, size in sizes})
    return most


def soak(options: argparse.Namespace, url: str, server: int) -> None:
    portal, editor = Portal(url), Editor(url, Diglot(options.corpus))
    uses = draw_uses(portal, 2000, options.seed)
    edits, refusals, most = [], [], Counter[str]()
    end = time.monotonic() + options.seconds
    adding = subprocess.Popen([*_DIGLOT, "add", "--corpus", options.corpus, options.file])
    with ThreadPoolExecutor(options.clients) as clients:
        readers = [clients.submit(read, portal, uses, n, end) for n in range(options.clients)]
        for number, use in enumerate({use.pair: use for use in uses}.values()):
            if time.monotonic() > end:
                break
            if not find(use, portal):  # or else nothing could show that the edit is kept
                continue
            try:
                editor.edit(use, number % 3, portal)
                edits.append((use, number % 3))
            except HTTPError as error:  # 409 if an earlier run made the same edit
                refusals.append((error.code, 0.0))
            most |= memory(server)
            time.sleep(_SECONDS_BETWEEN_EDITS)
    ended = "within the run" if adding.poll() is not None else "after the run"
    print(f"The import ended {ended}, with status {adding.wait()}")
    replies = [reply for reader in readers for reply in reader.result()] + refusals
    print(f"Replies by status: {dict(Counter(status for status, _ in replies))}")
    print(f"Median and 95th percentile: {summary([ms for _, ms in replies if ms])} ms")
    time.sleep(5)  # for the portal's next look at the change log
    print(f"{sum(is_kept(*edit, portal) for edit in edits)} of {len(edits)} edits are kept")
    print(f"A worker's most: {most['RssAnon']} MB, and {most['VmHWM']} MB with mapped files")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("file")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--port", default="8010")
    options = parser.parse_args()
    command = *_DIGLOT, "serve", "--corpus", options.corpus, "--port", options.port
    with subprocess.Popen(command) as server:
        url = f"http://127.0.0.1:{options.port}"
        try:
            Portal(url).wait()
            soak(options, url, server.pid)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
