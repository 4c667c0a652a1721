"""Mixed load from many clients, with an import and edits going on. It changes the corpus.

    python benchmarks/soak.py CORPUS FILE_TO_ADD

It serves the corpus itself, and reads its workers' memory from Linux's /proc.
"""

import argparse
import re
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.error import HTTPError

from load import Use, draw_uses, mixed
from pages import Portal
from scale import summary
from served import DIGLOT, Editor, serving

_SECONDS_BETWEEN_EDITS = 1


def edit(editor: Editor, use: Use, kind: int, portal: Portal) -> Use:
    """Returns the use. After a verdict, its word is the headword."""
    if kind == 0:
        editor.ask(f"pairs/{use.pair}/hiding", hidden=True)
    elif kind == 1:
        sheet = editor.ask(f"pairs/{use.pair}/links")
        editor.ask(f"pairs/{use.pair}/links", marks=sheet["marks"][:1], seen=sheet["version"])
    else:
        found = portal.search(q=use.word, limit=0)
        use = use._replace(word=found["headwords"][0])
        editor.ask("entries/verdict", **_entry(use, found["side"]), verdict="sure")
    return use


def _entry(use: Use, side: str) -> dict[str, str]:
    return {"side": side, "headword": use.word, "translation": use.pair}


def find(use: Use, portal: Portal) -> Any:
    found = portal.search(q=use.word + use.following, document=use.document, limit=200)
    return next((hit for hit in found["hits"] if hit["id"] == use.pair and not found["next"]), None)


def is_kept(use: Use, kind: int, portal: Portal) -> bool:
    """Checks an edit through a reader's search, so that the index must have it too."""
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
    """Returns the largest memory use of any worker, in MB."""
    most: Counter[str] = Counter()
    for worker in Path(f"/proc/{server}/task/{server}/children").read_text().split():
        sizes = re.findall(r"(VmHWM|RssAnon):\s+(\d+)", Path(f"/proc/{worker}/status").read_text())
        most |= Counter({name: int(size) // 1024 for name, size in sizes})
    return most


def soak(options: argparse.Namespace, url: str, server: int) -> None:
    portal, editor = Portal(url), Editor(url, options.corpus)
    uses = draw_uses(portal, 2000, options.seed)
    edits, refusals, most = [], [], Counter[str]()
    end = time.monotonic() + options.seconds
    add = "add", "--corpus", options.corpus, "--access", "open", options.file
    adding = subprocess.Popen([*DIGLOT, *add])
    with ThreadPoolExecutor(options.clients) as clients:
        readers = [clients.submit(read, portal, uses, n, end) for n in range(options.clients)]
        for number, use in enumerate({use.pair: use for use in uses}.values()):
            if time.monotonic() > end:
                break
            if not find(use, portal):  # or else nothing could show that the edit is kept
                continue
            try:
                edits.append((edit(editor, use, number % 3, portal), number % 3))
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
    print(f"{sum(is_kept(*made, portal) for made in edits)} of {len(edits)} edits are kept")
    print(f"A worker's most: {most['RssAnon']} MB, and {most['VmHWM']} MB with mapped files")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("file")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--port", default="8010")
    options = parser.parse_args()
    # All the clients have one address, and would use up a visitor's daily allowance of excerpts.
    opening = "describe", "--corpus", options.corpus, "--all", "--access", "open"
    subprocess.run([*DIGLOT, *opening], check=True, stdout=subprocess.DEVNULL)
    with serving(options.corpus, options.port) as (url, server):
        soak(options, url, server)


if __name__ == "__main__":
    main()
