"""Checks similar sentences against scoring every pair, and times them against a word's page.

python benchmarks/matches.py CORPUS [--sentences 300] [--time]

Queries are the corpus's sentences with up to a third of their words replaced, dropped or added.
"""

import argparse
import random
import statistics
import time
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from diglot import Diglot
from diglot_core.corpus import Corpus
from diglot_core.matching.scoring import SentenceScorer
from diglot_core.matching.similar import nearest
from diglot_core.model.pairs import SIDES, Side
from portal import create_app

_LEAST = 70


def changed(sentences: Sequence[Side], spaced: bool, chance: random.Random) -> str:
    def words() -> list[str]:
        sentence = chance.choice(sentences)
        return [sentence.form(token) for token in sentence.tokens]

    own = words()
    for _ in range(chance.randint(1, max(1, len(own) // 3))):
        at, other = chance.randrange(len(own) or 1), [chance.choice(words())]
        own[at : at + chance.choice([0, 1, 1])] = chance.choice([other, other, other[:0]])
    return (" " * spaced).join(own)[:1000]


def recall(corpus: Corpus, side: int, sentences: Sequence[Side], queries: Sequence[str]) -> None:
    """To save time, pairs that share under a third of their letters in order are not scored."""
    language, found, reachable = corpus.languages()[side], 0, 0
    texts = [language.fold(sentence.text) for sentence in sentences]
    for query in queries:
        scorer, folded = SentenceScorer(language, query), language.fold(query)
        likeness = Levenshtein.normalized_similarity
        near = process.extract(folded, texts, scorer=likeness, score_cutoff=1 / 3, limit=None)
        diffs = (scorer.compare(sentences[number]) for _, _, number in near)
        if (best := max((diff.score for diff in diffs if diff), default=0)) >= _LEAST:
            reachable += 1
            found += any(each.diff.score >= best for each in nearest(corpus, side, scorer)[:1])
    print(f"{language.tag}: the best match was found for {found} of {reachable}")


def timing(corpus: Corpus, side: int, queries: Sequence[str], words: Sequence[str]) -> None:
    client, lang = create_app(corpus.settings).test_client(), corpus.langs()[side]

    def milliseconds(path: str, q: str) -> float:
        start = time.process_time()
        client.get(path, query_string={"q": q, "side": lang})
        return 1000 * (time.process_time() - start)

    word = statistics.median(milliseconds("/search", each) for each in words)
    sentence = statistics.median(milliseconds("/sentence", each) for each in queries)
    print(f"{lang}: a word's page {word:.1f} ms, a sentence's {sentence:.1f} ms of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--sentences", type=int, default=300)
    parser.add_argument("--time", action="store_true")
    options, chance = parser.parse_args(), random.Random(1)
    corpus = Diglot(options.corpus).corpus
    corpus.index.catch_up()
    documents = corpus.store.documents()[: 3 if options.time else None]
    pairs = [stored.pair for stored in corpus.store.every_pair(documents)]
    for side in SIDES:
        sentences, spaced = [pair.sides[side] for pair in pairs], corpus.languages()[side].spaced
        queries = [changed(sentences, spaced, chance) for _ in range(options.sentences)]
        if options.time:
            drawn = chance.sample(sentences, options.sentences)
            words = [
                chance.choice([t.lemma for t in s.tokens if t.is_word] or ["a"]) for s in drawn
            ]
            timing(corpus, side, queries, words)
        else:
            recall(corpus, side, sentences, queries)


if __name__ == "__main__":
    main()
