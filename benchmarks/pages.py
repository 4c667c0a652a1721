"""Times a running portal over HTTP: `python benchmarks/pages.py http://127.0.0.1:8000`."""

import argparse
import json
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import urlopen

MOST_PAIRS_IF_RARE = 5
MOST_PAIRS_IF_MID = 1000


class Portal:
    def __init__(self, url: str) -> None:
        self._url = url.rstrip("/")

    def wait_until_up(self, seconds: int = 60) -> None:
        for _ in range(seconds):
            with suppress(URLError):
                self.milliseconds("/healthz")
                return
            time.sleep(1)
        raise TimeoutError(self._url)

    def search(self, **parameters: object) -> Any:
        with urlopen(f"{self._url}/api/v1/search?{urlencode(parameters)}") as reply:
            return json.load(reply)

    def milliseconds(self, address: str) -> float:
        start = time.perf_counter()
        with urlopen(self._url + address) as reply:
            reply.read()
        return 1000 * (time.perf_counter() - start)


def page(**parameters: str) -> str:
    return f"/search?{urlencode(parameters)}"


def draw_words(portal: Portal, commonest: list[str], count: int) -> dict[str, str]:
    """Samples words, each with its sentence, from the examples of the commonest words."""
    sentences = {
        hit["match"]["text"][slice(*link["match"])]: hit["match"]["text"]
        for word in commonest
        for hit in portal.search(q=word, limit=300)["hits"]
        for link in hit["links"]
    }
    words = sorted(word for word in sentences if word.isalpha())
    return {
        word: sentences[word] for word in random.Random(0).sample(words, min(count, len(words)))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--commonest", nargs="+", default=["и", "的"])
    parser.add_argument("--words", type=int, default=300)
    parser.add_argument("--clients", type=int, default=8)
    options = parser.parse_args()
    portal = Portal(options.url)
    words = draw_words(portal, options.commonest, options.words)
    pairs = {word: portal.search(q=word, limit=0)["total"] for word in words}
    kinds = {
        "rare words": [page(q=w) for w in words if pairs[w] <= MOST_PAIRS_IF_RARE],
        "mid words": [
            page(q=w) for w in words if MOST_PAIRS_IF_RARE < pairs[w] <= MOST_PAIRS_IF_MID
        ],
        **{word: [page(q=word)] * 20 for word in options.commonest},
        "suggestions": [f"/api/v1/suggestions?{urlencode({'q': w[:3]})}" for w in words],
        "with context": [page(q=w, context=sentence[:300]) for w, sentence in words.items()],
    }
    print("requests  median ms  95th ms")
    for name, addresses in kinds.items():
        if len(times := list(map(portal.milliseconds, addresses))) > 1:
            slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
            print(f"{len(times):8} {statistics.median(times):10.1f} {slow:8.1f}  {name}")
    mixed, start = [page(q=word) for word in words] * 2, time.perf_counter()
    with ThreadPoolExecutor(options.clients) as clients:
        list(clients.map(portal.milliseconds, mixed))
    rate = len(mixed) / (time.perf_counter() - start)
    print(f"{rate:.0f} pages a second with {options.clients} clients")


if __name__ == "__main__":
    main()
