"""The dictionary against textbook glosses, and the errors that a context saves.

    python benchmarks/dictionary.py DATA CORPUS

DATA/dictionary holds ru-zh.glosses.tsv and zh-ru.glosses.tsv: a headword and its glosses on each
line. CORPUS is a Russian-Chinese corpus's folder. It is only read.
"""

import argparse
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select

from diglot import Diglot
from diglot_core.model.pairs import Pair, Tier
from diglot_core.store.imports import add_word_vectors, drafting
from diglot_core.store.schema import word_vectors


def read_glosses(path: Path) -> dict[str, set[str]]:
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return {headword: set(glosses) for headword, *glosses in rows}


def score_entries(diglot: Diglot, glosses: dict[str, set[str]]) -> str:
    first = three = listed = listed_sure = sure = 0
    for headword, wanted in glosses.items():
        entry = diglot.search(headword, limit=0).translations
        right = [(t.text.rstrip("的地") or t.text).replace("ё", "е") in wanted for t in entry]
        is_sure = [translation.tier == Tier.SURE for translation in entry]
        first, three = first + any(right[:1]), three + any(right[:3])
        listed, sure = listed + sum(right), sure + sum(is_sure)
        listed_sure += sum(map(all, zip(right, is_sure, strict=True)))
    size = len(glosses)
    return (
        f"gloss first {first / size:.1%}, in the first three {three / size:.1%}, "
        f"listed glosses that are sure {listed_sure / listed:.1%} at {sure / size:.1f} a headword"
    )


def without_every_tenth(whole: Diglot, rest: Diglot) -> list[Pair]:
    """Copies the other pairs, links and all, and returns those left out."""
    store, numbers = whole.corpus.store, count()
    left_out: list[Pair] = []
    with store.database.reading() as connection:
        vectors = {row.word: row.vector for row in connection.execute(select(word_vectors))}
    for document in whole.documents():
        kept: list[Pair] = []
        for stored in store.pairs_of(document):
            (kept if next(numbers) % 10 else left_out).append(stored.pair)
        with drafting(rest.corpus.store.database, document.id, document.model) as draft:
            add_word_vectors(rest.corpus.store.database, vectors)
            draft.stage(kept, (len(kept), len(kept)))
            draft.publish(document.metadata, whole.corpus.langs())
    return left_out


def score_context(whole: Diglot, headwords: set[str]) -> str:
    asked = errors = errors_with_context = 0
    russian = whole.corpus.languages()[0]
    with TemporaryDirectory() as folder:
        rest = Diglot(folder)
        for left, right in (pair.sides for pair in without_every_tenth(whole, rest)):
            for word in sorted(headwords & {russian.fold(token.lemma) for token in left.tokens}):
                entry = rest.search(word, limit=0).translations
                present = [t.text for t in entry[:5] if t.text in right.text]
                if len(present) == 1:
                    best = rest.search(word, limit=0, context=left.text[:1000]).translations[0]
                    asked += 1
                    errors += entry[0].text != present[0]
                    errors_with_context += best.text != present[0]
    return (
        f"{asked} questions, {errors} errors without context and {errors_with_context} with it: "
        f"{1 - errors_with_context / errors:.1%} fewer"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpus", type=Path)
    options = parser.parse_args()
    diglot = Diglot(options.corpus)
    glosses = {
        direction: read_glosses(options.data / "dictionary" / f"{direction}.glosses.tsv")
        for direction in ("ru-zh", "zh-ru")
    }
    for direction, listed in glosses.items():
        print(f"{direction}: {score_entries(diglot, listed)}", flush=True)
    print(f"context: {score_context(diglot, set(glosses['ru-zh']))}")


if __name__ == "__main__":
    main()
