"""Times each kind of query, view and export on a running portal of Russian and Chinese.

`python benchmarks/concordance.py http://127.0.0.1:8000`
"""

import argparse
import statistics
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import NamedTuple
from urllib.parse import urlencode

from pages import Portal, draw_words, page

QUERIES = {
    "word": "{word}",
    "both sides": "{word} & {translation}",
    "both sides, Chinese first": "{translation} & {word}",
    "both sides, with 的": "{word} & 的",
    "both sides, CQL": '[lemma="{lemma}"] within zh: [lemma="{translation}"]',
    "translated as": "{word} -> {translation}",
    "not translated as": "{word} !-> {translation}",
    "no link found": "{word} -> ?",
    "exact form": "={word}",
    "wildcard": "{word:.4}*",
    "leading wildcard": "*{word}",
    "near": "{word} ~3 не",
    "CQL with a gap": '[lemma="{lemma}"] []{{0,2}} [pos="NOUN"]',
}
VIEWS = {
    "filtered": "/search?document={document}&",
    "lines": "/search?view=lines&",
    "lines, sorted": "/search?view=lines&sort=left&",
    "context": "/search?around=1&",
    "reader": "/pair/{pair}?",
    "frequency": "/frequency?",
    "collocations": "/collocations?",
    "comparison": "/compare?",
    **{f"export {kind}": f"/api/v1/export?format={kind}&" for kind in ("csv", "xlsx", "tmx")},
}
COSTLY = '[tag="gent"] []{0,5} [pos="VERB"]'
MOST_PAIRS_IF_RARE = 20
_REPEAT_BELOW_MS = 1000


class Word(NamedTuple):
    word: str
    lemma: str
    translation: str
    document: str
    pair: str
    pairs: int


def describe(portal: Portal, word: str) -> Word | None:
    found = portal.search(q=word, limit=1)
    if not (found["translations"] and found["translations"][0]["text"].isalpha()):
        return None
    hit, translation = found["hits"][0], found["translations"][0]["text"]
    lemma, document = found["headwords"][0], hit["document"]["id"]
    return Word(word, lemma, translation, document, hit["id"], found["total"])


def addresses(word: Word) -> dict[str, str]:
    named = word._asdict()
    queries = {name: page(q=query.format(**named)) for name, query in QUERIES.items()}
    views = {
        name: view.format(**named) + urlencode({"q": word.word}) for name, view in VIEWS.items()
    }
    return queries | views


def median(portal: Portal, requests: list[str]) -> float:
    times = [portal.milliseconds(request) for request in requests]
    while len(times) < 5 and times[0] < _REPEAT_BELOW_MS:
        times.append(portal.milliseconds(requests[0]))
    return statistics.median(times)


def beside_costly_queries(portal: Portal, requests: list[str], clients: int) -> float:
    done = Event()

    def ask() -> None:
        while not done.is_set():
            portal.milliseconds(page(q=COSTLY))

    with ThreadPoolExecutor(clients) as others:
        for _ in range(clients):
            others.submit(ask)
        try:
            return median(portal, requests)
        finally:
            done.set()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--commonest", default="и")
    parser.add_argument("--words", type=int, default=40)
    options = parser.parse_args()
    portal = Portal(options.url)
    drawn = draw_words(portal, [options.commonest], options.words)
    words = [word for text in drawn if (word := describe(portal, text))]
    groups = {
        "rare": [word for word in words if word.pairs <= MOST_PAIRS_IF_RARE],
        "other": [word for word in words if word.pairs > MOST_PAIRS_IF_RARE],
        options.commonest: list(filter(None, [describe(portal, options.commonest)])),
    }
    requests = {name: list(map(addresses, group)) for name, group in groups.items() if group}
    print("median ms".ljust(28), *(f"{name} ({len(r)})".rjust(12) for name, r in requests.items()))
    for kind in *QUERIES, *VIEWS:
        times = (median(portal, [each[kind] for each in group]) for group in requests.values())
        print(kind.ljust(28), *(f"{time:12.1f}" for time in times), flush=True)
    plain = [page(q=word.word) for word in words]
    print(f"{median(portal, [page(q=COSTLY)]):.1f} ms for a costly query, {COSTLY}")
    print(f"{median(portal, plain):.1f} ms for a word's page alone")
    print(f"{beside_costly_queries(portal, plain, 1):.1f} ms beside a client of costly queries")


if __name__ == "__main__":
    main()
