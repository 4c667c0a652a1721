"""Counts the terms of some documents, and weighs them against the rest of the corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from diglot_core.corpus import Corpus
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import AllOf, Phrase, Terms
from diglot_core.index.frequencies import all_pairs
from diglot_core.languages import Language
from diglot_core.model.pairs import Document, StoredPair
from diglot_core.system.pacing import checkpoint
from diglot_core.terminology.selection import visible_pairs
from diglot_core.terminology.shapes import TermRun, stopwords_in, term_runs, term_text

TermKey = tuple[str, ...]

MOST_READ = 20_000
"""Pairs. More are sampled."""
_MOST_WEIGHED, _COUNTED_AT_ONCE = 2000, 100
_NESTED = 0.75
"""A term with this share of its pairs inside one longer term is only a part of that."""
_RARE = 0.0003
"""The share of pairs that is added to the rest's, so that an unseen term has a finite score."""
_WORDS_IN_PAIR = 20


@dataclass
class TermCandidate:
    key: TermKey
    pairs: int = 0
    spellings: Counter[str] = field(default_factory=Counter)
    is_name: bool = False
    keyness: float = 0.0
    """How many times commoner it is here than elsewhere."""

    @property
    def text(self) -> str:
        return self.spellings.most_common(1)[0][0]


def runs_in(
    corpus: Corpus, side: int, documents: Sequence[Document]
) -> Iterator[tuple[StoredPair, list[TermRun]]]:
    language = corpus.languages()[side]
    for stored in visible_pairs(corpus, documents, MOST_READ):
        checkpoint()
        sentence = stored.pair.sides[side]
        stopwords = stopwords_in(corpus, side, sentence.tokens)
        yield stored, list(term_runs(language, sentence, stopwords))


def ranked_terms(corpus: Corpus, side: int, documents: Sequence[Document]) -> list[TermCandidate]:
    """The recurring terms, most typical of these documents first."""
    language, read = corpus.languages()[side], 0
    counts, terms = Counter[TermKey](), dict[TermKey, TermCandidate]()
    for stored, runs in runs_in(corpus, side, documents):
        read += 1
        sentence = stored.pair.sides[side]
        for key, run in dict(runs).items():
            counts[key] += 1
            if counts[key] > 1:  # most runs occur once, and spelling one is slow
                term = terms.setdefault(key, TermCandidate(key))
                term.pairs = counts[key]
                term.spellings[term_text(language, sentence, run)] += 1
                term.is_name = all(map(language.is_name, sentence.tokens[run.start : run.stop]))
    whole = _without_parts(terms)
    whole.sort(key=lambda term: -term.pairs / read / (_usual_share(language, term) + _RARE))
    weighed = whole[:_MOST_WEIGHED]
    for term, share in zip(
        weighed, _shares_elsewhere(corpus, side, documents, weighed), strict=True
    ):
        term.keyness = term.pairs / read / (max(share, _usual_share(language, term)) + _RARE)
    return sorted(weighed, key=lambda term: (-term.keyness, term.key))


def _without_parts(terms: dict[TermKey, TermCandidate]) -> list[TermCandidate]:
    inside: dict[TermKey, int] = defaultdict(int)
    for key, term in terms.items():
        for start in range(len(key)):
            for stop in range(start + 1, len(key) + (start > 0)):
                inside[key[start:stop]] = max(inside[key[start:stop]], term.pairs)
    return [term for key, term in terms.items() if inside[key] < _NESTED * term.pairs]


def _usual_share(language: Language, term: TermCandidate) -> float:
    """Of sentences in the language at large. It stands in where the rest of the corpus is small."""
    if not language.has_frequencies or " " in term.text or term.is_name:
        return 0.0
    return float(_WORDS_IN_PAIR * 10 ** (language.commonness(term.text) - 9))


def _shares_elsewhere(
    corpus: Corpus, side: int, documents: Sequence[Document], terms: Sequence[TermCandidate]
) -> Iterator[float]:
    own = Terms(fields.DOCUMENT, tuple(document.id for document in documents))
    rest = max(1, all_pairs(corpus.engine) - sum(document.pairs for document in documents))
    for start in range(0, len(terms), _COUNTED_AT_ONCE):
        checkpoint()
        phrases = (
            Phrase(fields.TEXT[side], t.key) for t in terms[start : start + _COUNTED_AT_ONCE]
        )
        request = EngineRequest(
            Terms(fields.MARKS, ()), counts=[AllOf((p,), (own,)) for p in phrases]
        )
        yield from (count / rest for count in corpus.engine.search(request).counts)
