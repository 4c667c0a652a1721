"""Times a word's page beside abandoned exports: `python benchmarks/exports.py LARGE`.

Twelve visitors pause a download, and ten cancel an XLSX export. Each has an address of their own,
as a proxy would report it. Then thirty send costly queries without a pause. It exits with 1 if the
page's median is ever over three times its usual, and fails if a query is refused.
"""

import argparse
import os
import socket
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count, cycle, islice
from pathlib import Path
from threading import Event
from urllib.parse import urlencode

from pages import Portal, page
from served import serving

STALLED, CANCELLED, CLASS, TARGET = 12, 10, 30, 3
COSTLY = (
    page(q="и в"),
    page(q="*ть"),
    page(q='[pos="NOUN"] []{0,2} [pos="VERB"]'),
    page(q="и", limit="1000"),
    f"/collocations?{urlencode({'q': 'и'})}",
)
_SECONDS = 5
_visitors = count(1)


def start_export(port: int, q: str, kind: str) -> socket.socket:
    """Requests an export, and reads none of it."""
    client = socket.create_connection(("127.0.0.1", port))
    lines = (
        f"GET /api/v1/export?{urlencode({'q': q, 'format': kind})} HTTP/1.1",
        "Host: localhost",
        f"X-Forwarded-For: 192.0.2.{next(_visitors)}",
    )
    client.sendall("\r\n".join([*lines, "", ""]).encode())
    return client


def timed(ask: Callable[[], float]) -> list[float]:
    """Times repeated requests, pausing between them so that costly work can restart."""
    times, end = list[float](), time.monotonic() + _SECONDS
    while time.monotonic() < end or len(times) < 2:
        times.append(ask())
        time.sleep(0.02)
    return times


def repeat(url: str, address: str, stop: Event) -> None:
    while not stop.is_set():
        Portal(url).milliseconds(address)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--word", default="ключ")
    parser.add_argument("--exported", default="的")
    parser.add_argument("--workers", default="2")
    parser.add_argument("--port", type=int, default=8765)
    options = parser.parse_args()
    os.environ.update(DIGLOT_PROXIES="1", DIGLOT_WORKERS=options.workers)
    medians: list[float] = []
    with serving(options.corpus, str(options.port)) as (url, _), ExitStack() as clients:

        def ask() -> float:
            return Portal(url).milliseconds(page(q=options.word))

        def report(name: str) -> None:
            times = timed(ask)
            medians.append(statistics.median(times))
            slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
            print(f"{medians[-1]:9.1f} {slow:8.1f} {medians[-1] / medians[0]:8.1f}  {name}")

        def exports(number: int, kind: str) -> list[socket.socket]:
            started = (start_export(options.port, options.exported, kind) for _ in range(number))
            return list(map(clients.enter_context, started))

        timed(ask)  # warms every worker
        print("median ms  95th ms  × usual")
        report("alone")
        exports(STALLED, "csv")
        workbooks = exports(CANCELLED, "xlsx")
        report(f"{STALLED} downloads stalled, {CANCELLED} workbooks being built")
        for client in workbooks:
            client.close()
        report(f"{STALLED} downloads stalled, {CANCELLED} workbooks cancelled")
        stop = Event()
        with ThreadPoolExecutor(CLASS) as pool:
            asking = [pool.submit(repeat, url, each, stop) for each in islice(cycle(COSTLY), CLASS)]
            try:
                report(f"{STALLED} downloads stalled, {CLASS} clients sending costly queries")
            finally:
                stop.set()
        for each in asking:
            each.result()
    sys.exit(max(medians) > TARGET * medians[0])


if __name__ == "__main__":
    main()
