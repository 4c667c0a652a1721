"""The requests that the scale benchmarks send to a portal of Russian and Chinese."""

import random
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import urlencode

from pages import Portal, page

COMMONEST = "и", "的"


class Use(NamedTuple):
    """A linked word in a sentence of the corpus."""

    word: str
    following: str
    """The next word, with whatever stands between them."""
    translation: str
    sentence: str
    document: str
    pair: str


def draw_uses(portal: Portal, count: int, seed: int = 0) -> list[Use]:
    """Samples distinct words of running text, half from each side."""
    chance, uses = random.Random(seed), list[Use]()
    for commonest in COMMONEST:
        by_word = {use.word.lower(): use for use in _uses(portal, commonest)}
        uses += chance.sample(sorted(by_word.values()), count // len(COMMONEST))
    chance.shuffle(uses)
    return uses


def _uses(portal: Portal, commonest: str) -> Iterator[Use]:
    for hit in portal.search(q=commonest, sort="random", limit=1000)["hits"]:
        here, there = hit["match"]["text"], hit["translation"]["text"]
        links = sorted((each["match"], each["translation"]) for each in hit["links"])
        for ((start, end), across), ((after, stop), _) in pairwise(links):
            words = here[start:end], here[end:stop], there[slice(*across)]
            if (
                after >= end
                and not here[end:after].strip()
                and "".join(words).replace(" ", "").isalpha()
            ):
                yield Use(*words, here[:300], hit["document"]["id"], hit["id"])


def addresses(use: Use) -> dict[str, str]:
    """Returns one request of each kind."""
    word, translation, beside = use.word, use.translation, use.following.strip()
    return {
        "word": page(q=word),
        "word, JSON": f"/api/v1/search?{urlencode({'q': word})}",
        "suggestions": f"/api/v1/suggestions?{urlencode({'q': word[:3]})}",
        "translated as": page(q=f"{word} -> {translation}"),
        "with context": page(q=word, context=use.sentence),
        "in a document": page(q=word, document=use.document),
        "both sides": page(q=f"{word} & {translation}"),
        "phrase": page(q=word + use.following),
        "exact form": page(q=f"={word}"),
        "wildcard": page(q=f"{word:.5}*"),
        "near": page(q=f"{word} ~3 {beside}"),
        "CQL": page(q=f'[word="{word}"] []{{0,2}} [word="{beside}"]'),
        "reader": f"/pair/{use.pair}?{urlencode({'q': word})}",
        "frequency": f"/frequency?{urlencode({'q': word})}",
        "collocations": f"/collocations?{urlencode({'q': word})}",
    }


MIX = {
    "word": 35,
    "word, JSON": 10,
    "suggestions": 20,
    "translated as": 6,
    "with context": 4,
    "in a document": 3,
    "both sides": 4,
    "phrase": 7,
    "exact form": 1,
    "wildcard": 1,
    "near": 2,
    "CQL": 2,
    "reader": 3,
    "frequency": 1,
    "collocations": 1,
}
"""In per cent of the requests."""


def mixed(uses: list[Use], seed: int) -> Iterator[str]:
    chance = random.Random(seed)
    while True:
        (kind,) = chance.choices(list(MIX), list(MIX.values()))
        yield addresses(chance.choice(uses))[kind]
