"""Times the commands, the editors' requests and the pages that are not searches.

    python benchmarks/commands.py DATA CORPUS...

Each Russian-Chinese corpus is copied first, and gives a column. A command is timed once, from its
start to its exit, and a request is the median of several, each for another word or pair.
"""

import argparse
import shutil
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from load import Use, draw_uses
from pages import Portal, page
from served import DIGLOT, Editor, serving

from diglot_core.model.roles import AccountRole

_USES = 20

Timings = dict[str, list[float]]


def commands(data: Path) -> Iterator[tuple[str, Sequence[str | Path]]]:
    story = [data / f"books/man-in-a-case.{tag}.txt" for tag in ("ru", "zh")]
    yield "add, one pair", ("add", "one.tsv")
    yield "add, a story", ("add", *story, "--title", "story")
    yield "add, the same again", ("add", *story)
    for line in (
        "remove story",
        "list",
        "search ключ",
        "search и --export hits.csv",
        "export pairs.tmx",
        "export pairs.jsonl",
        "export --dictionary words.tsv",
        "gold",
        "backup copy",
        "restore copy --force",
        "reindex",
    ):
        yield line, line.split()
    yield "levels FILE", ("levels", data / "levels/ru-cefr.tsv")
    yield f"update, {_USES} pairs", ["update"]
    yield "update, none", ["update"]


def timed(timings: Timings, name: str, work: Callable[..., Any], *args: Any, **sent: Any) -> Any:
    start = time.perf_counter()
    result = work(*args, **sent)
    timings[name].append(time.perf_counter() - start)
    return result


def visit(editor: Editor, use: Use, portal: Portal, timings: Timings) -> None:
    clock, pair = partial(timed, timings), f"pairs/{use.pair}"
    found = portal.search(q=use.word, limit=0)
    entry = {"side": found["side"], "headword": found["headwords"][0], "translation": uuid4().hex}
    clock("Saving a verdict", editor.ask, "entries/verdict", **entry, verdict="sure")
    clock("An entry, after that", editor.read, page(q=use.word))
    sheet = editor.ask(f"{pair}/links")
    marks = sheet["marks"][:1]
    saved = clock("Saving links", editor.ask, f"{pair}/links", marks=marks, seen=sheet["version"])
    clock("Undoing that", editor.ask, "edits/undo", edit=saved["edit"])
    sheet = editor.ask(f"{pair}/links")
    texts = [[f"{side['text']} 1" for side in sheet["sides"]]]
    sent = {"pairs": [use.pair], "texts": texts, "seen": [sheet["version"]]}
    clock("Saving a sentence", editor.ask, "pairs/sentences", **sent)
    clock("/sentence", editor.read, f"/sentence?{urlencode({'q': use.sentence})}")
    for address in "/pair/ID", "/edit/links/ID", "/edit/text/ID":
        clock(address, editor.read, address.replace("ID", use.pair))
    for address in "/", "/help", "/advanced", "/edit/", "/edit/queue", "/edit/progress":
        clock(address, editor.read, address)
    for address in "/edit/history", "/accounts", "/healthz":
        clock(address, editor.read, address)


def measure(data: Path, original: Path, port: str) -> tuple[Timings, Timings]:
    requests: Timings = defaultdict(list)
    runs: Timings = defaultdict(list)
    with TemporaryDirectory() as folder:
        corpus = shutil.copytree(original, Path(folder, "corpus"))
        Path(folder, "one.tsv").write_text("Я вижу новый дом.\t我看见一座新房子。\n", "utf-8")
        with serving(corpus, port, "--no-worker") as (url, _):
            portal, editor = Portal(url), Editor(url, corpus, AccountRole.ADMIN)
            uses = {use.pair: use for use in draw_uses(portal, 3 * _USES, seed=7)}
            for use in list(uses.values())[:_USES]:
                visit(editor, use, portal, requests)
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        for name, arguments in commands(data):
            timed(runs, name, run, [*DIGLOT, "--corpus", corpus, *arguments])
    return runs, requests


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--port", default="8010")
    options = parser.parse_args()
    measured = [measure(options.data.resolve(), each, options.port) for each in options.corpora]
    runs, requests = zip(*measured, strict=True)
    for columns, scale, unit in (runs, 1, "s"), (requests, 1000, "ms"):
        for name in columns[0]:
            cells = (f"{scale * statistics.median(each[name]):.1f} {unit}" for each in columns)
            print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
