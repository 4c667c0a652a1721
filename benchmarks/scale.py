"""Times each kind of query on running portals, side by side.

    python benchmarks/scale.py http://127.0.0.1:8001 http://127.0.0.1:8002

The words are drawn from the first portal. None is asked for twice, except in the mixed load.
"""

import argparse
import statistics
from itertools import islice

from load import COMMONEST, MIX, addresses, draw_uses, mixed
from pages import Portal, page


def summary(times: list[float]) -> str:
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"{statistics.median(times):.0f}, {slow:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urls", nargs="+")
    parser.add_argument("--words", type=int, default=60, help="For each kind.")
    parser.add_argument("--mixed", type=int, default=1000, help="Requests.")
    options = parser.parse_args()
    portals = [Portal(url) for url in options.urls]
    uses = draw_uses(portals[0], options.words * (len(MIX) + 1) + options.mixed)
    unused = iter(uses)

    def row(name: str, requests: list[str]) -> None:
        # In turn, so that whatever else the machine does falls on all alike.
        times = zip(
            *([portal.milliseconds(r) for portal in portals] for r in requests), strict=True
        )
        print(f"| {name} | {' | '.join(summary(list(each)) for each in times)} |", flush=True)

    for warming in islice(mixed(list(islice(unused, options.words)), 1), 3 * options.words):
        for portal in portals:
            portal.milliseconds(warming)
    print(f"| Median and 95th percentile, ms | {' | '.join(options.urls)} |")
    print("|---" * (1 + len(portals)) + "|")
    for kind in MIX:
        row(kind, [addresses(use)[kind] for use in islice(unused, options.words)])
    for word in COMMONEST:
        row(f"{word}, again and again", [page(q=word)] * 30)
    row("mixed load", list(islice(mixed(list(unused), 0), options.mixed)))


if __name__ == "__main__":
    main()
