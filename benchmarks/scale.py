"""Times each kind of query on running portals, side by side.

    python benchmarks/scale.py http://127.0.0.1:8001 http://127.0.0.1:8002

The words are drawn from the first portal. None is asked for twice, except in the mixed load. Each
cell ends with its two times as multiples of the median of a word's page on that portal.
"""

import argparse
import random
import statistics
from collections.abc import Sequence
from itertools import islice
from urllib.parse import urlencode

from load import COMMONEST, MIX, addresses, draw_uses, mixed
from pages import Portal, page

_REPEATS = 5


def summary(times: Sequence[float], unit: float = 1, digits: int = 0) -> str:
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"{statistics.median(times) / unit:.{digits}f}, {slow / unit:.{digits}f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urls", nargs="+")
    parser.add_argument("--words", type=int, default=60, help="For each kind.")
    parser.add_argument("--mixed", type=int, default=1000, help="Requests.")
    options = parser.parse_args()
    portals = [Portal(url) for url in options.urls]
    uses = draw_uses(portals[0], options.words * (len(MIX) + 1) + options.mixed)
    unused, chance = iter(uses), random.Random(0)

    for warming in islice(mixed(list(islice(unused, options.words)), 1), 3 * options.words):
        for portal in portals:
            portal.milliseconds(warming)
    # Kinds and portals take turns, so that whatever else the machine does falls on all alike.
    requests = [(kind, addresses(next(unused))[kind]) for _ in range(options.words) for kind in MIX]
    for word in COMMONEST:
        repeated = {
            "again and again": page(q=word),
            "sorted lines": page(q=word, view="lines", sort="left"),
            "collocations": f"/collocations?{urlencode({'q': word})}",
        }
        for kind, address in list(repeated.items()) * _REPEATS:
            requests.insert(chance.randrange(len(requests)), (f"{word}, {kind}", address))
    requests += (("mixed load", each) for each in islice(mixed(list(unused), 0), options.mixed))
    times: dict[str, list[list[float]]] = {kind: [] for kind in MIX}
    for kind, address in requests:
        times.setdefault(kind, []).append([portal.milliseconds(address) for portal in portals])
    of_word = [statistics.median(each) for each in zip(*times["word"], strict=True)]
    print(f"| Median and 95th percentile, ms | {' | '.join(options.urls)} |")
    print("|---" * (1 + len(portals)) + "|")
    for kind, rows in times.items():
        columns = zip(zip(*rows, strict=True), of_word, strict=True)
        cells = (f"{summary(own)} ({summary(own, word, 1)})" for own, word in columns)
        print(f"| {kind} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
