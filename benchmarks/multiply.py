"""Makes a large corpus without the model: `python benchmarks/multiply.py REAL LARGE 1000000`.

It copies a real corpus's linked pairs. Each copy renames a seeded share of the rarer words on both
sides, so that the vocabulary grows as a real one does.
"""

import argparse
import random
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count, islice
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import text

from diglot_core.corpus import Corpus
from diglot_core.model.pairs import SIDES, Pair, Side
from diglot_core.model.settings import Settings
from diglot_core.store import shared_originals
from diglot_core.store.imports import drafting
from diglot_core.store.packing import digest

MOST_USES_IF_RARE = 10
SHARE = 0.4
_RENAMED_LETTERS = 3
_BATCH = 5000


class Renaming:
    """Changes a word's first letters, so that offsets, endings and links stay true."""

    def __init__(self, uses: Counter[str], seed: str) -> None:
        chance = random.Random(seed)
        rare = sorted(
            w for w, n in uses.items() if n <= MOST_USES_IF_RARE and len(w) > 1 and _is_native(w)
        )
        starts = [word[0].lower() for word in rare]
        self._starts = {
            word: "".join(chance.choices(starts, k=min(len(word) - 1, _RENAMED_LETTERS)))
            for word in rare
            if chance.random() < SHARE
        }

    def __call__(self, side: Side) -> Side:
        text, tokens = side.text, list(side.tokens)
        for number, token in enumerate(tokens):
            if (start := self._starts.get(token.lemma)) and len(start) < token.end - token.start:
                text = text[: token.start] + start + text[token.start + len(start) :]
                lemma = start + token.lemma[len(start) :]
                tokens[number] = replace(token, lemma=lemma, alternatives=())
        return Side(text, tuple(tokens))


def _is_native(word: str) -> bool:
    return word.isalpha() and not unicodedata.name(word[0], "").startswith("LATIN")


def multiply(real: Corpus, large: Corpus, size: int) -> list[set[str]]:
    """Returns each side's lemmas."""
    documents, langs = real.store.documents(), real.langs()
    uses: list[Counter[str]] = [Counter(), Counter()]
    originals = {d.id: [each.pair for each in real.store.every_pair([d])] for d in documents}
    for pair in chain.from_iterable(originals.values()):
        for side in SIDES:
            uses[side].update(token.lemma for token in pair.sides[side].tokens)
    lemmas: list[set[str]] = [set(), set()]

    def renamed(pairs: Iterator[Pair], left: Renaming, right: Renaming) -> Iterator[Pair]:
        for pair in pairs:
            sides = left(pair.sides[0]), right(pair.sides[1])
            for side in SIDES:
                lemmas[side].update([token.lemma for token in sides[side].tokens])
            yield replace(pair, sides=sides)

    for copy in count():
        left, right = (Renaming(uses[s] if copy else Counter(), f"{copy} {s}") for s in SIDES)
        for document in documents:
            if not size:
                return lemmas
            pairs_left = renamed(islice(originals[document.id], size), left, right)
            with drafting(large.store.database, digest(document.id, copy), "copied") as draft:
                while batch := list(islice(pairs_left, _BATCH)):
                    draft.stage(batch, (0, 0))
                    size -= len(batch)
                title = f"{document.metadata.title} {copy}"
                draft.publish(replace(document.metadata, title=title), langs)
    raise AssertionError


def split_into_single_pairs(large: Corpus) -> None:
    """Makes a document of each pair, with one of 200 years, 5,000 authors and 3 genres."""
    statements = (
        "DELETE FROM documents",
        "DELETE FROM imports",
        "UPDATE pairs SET import_id = -rowid, position = 0",
        "UPDATE pairs SET import_id = rowid",
        "INSERT INTO imports SELECT rowid, id, id, 'copied', 1, 0, 0, 0, 0 FROM pairs",
        "INSERT INTO documents (id, import_id, title, author, translator, year, genre, original) "
        "SELECT id, rowid, 'text ' || rowid, 'author ' || (rowid % 5000), '', 1800 + rowid % 200, "
        "'genre ' || (rowid % 3), '' FROM pairs",
        "DELETE FROM shared_originals",
    )
    with large.store.database.writing() as connection:
        for statement in statements:
            connection.execute(text(statement))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("large", type=Path, help="A new folder.")
    parser.add_argument("pairs", type=int)
    parser.add_argument("--split", action="store_true", help="Make a document of each pair.")
    options = parser.parse_args()
    if options.large.exists():
        parser.error(f"{options.large} exists already.")
    real, large = (Corpus(Settings(folder)) for folder in (options.real, options.large))
    lemmas = multiply(real, large, options.pairs)
    if options.split:
        split_into_single_pairs(large)
    # The copies stand for different texts, so they are filed as sharing no original.
    shared_originals.save(
        large.store.database, shared_originals.backlog(large.store.database)[0], [], []
    )
    print(f"{options.pairs:,} pairs, with {len(lemmas[0]):,} and {len(lemmas[1]):,} lemmas")


if __name__ == "__main__":
    main()
