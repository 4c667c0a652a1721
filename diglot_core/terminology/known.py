"""The words and phrases of a new sentence that the dictionary has sure translations for."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from diglot_core.corpus import Corpus
from diglot_core.dictionary.caching import version_of_entries
from diglot_core.dictionary.glosses import best_translations
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import Terms
from diglot_core.index.frequencies import pairs_with
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Side, Tier
from diglot_core.model.schemas import MAX_QUERY, Search, Translation
from diglot_core.search import look_up
from diglot_core.system.pacing import checkpoint
from diglot_core.terminology.shapes import stopwords_in, term_runs, term_text

_MOST_PHRASES, _MOST_WORDS, _MOST_TRANSLATIONS = 6, 12, 3
_FAR_COMMONER = 5
_EVERYDAY = 5.3
"""On the Zipf scale. A translator needs no gloss for a commoner word."""


class KnownTerm(Struct, frozen=True):
    text: str
    translations: list[str]


def known_terms(corpus: Corpus, side: int, sentence: Side) -> list[KnownTerm]:
    """Longest first. Of a long sentence's many, the rarest are taken."""
    stopwords = stopwords_in(corpus, side, sentence.tokens)
    phrases = _phrases(corpus, side, sentence, stopwords)
    words = _words(corpus, side, sentence, stopwords)
    terms = [KnownTerm(t, own[:_MOST_TRANSLATIONS]) for t, own in (words | phrases).items() if own]
    return sorted(terms, key=lambda term: (-term.text.count(" "), -len(term.text)))


def _phrases(
    corpus: Corpus, side: int, sentence: Side, stopwords: set[str]
) -> dict[str, list[str]]:
    language = corpus.languages()[side]
    runs = [run for run in term_runs(language, sentence, stopwords) if len(run.tokens) > 1]
    if not runs:
        return {}
    request = EngineRequest(Terms(fields.MARKS, ()), counts=[run.query(side) for run in runs])
    counted = zip(corpus.engine.search(request).counts, runs, strict=True)
    found = sorted((each for each in counted if each[0]), key=lambda each: each[0])
    runs_of = {term_text(language, sentence, run.tokens): run.tokens for _, run in found}
    version = version_of_entries(corpus) if runs_of else ""
    sure = {text: _sure(corpus, version, language.tag, text) for text in [*runs_of][:_MOST_PHRASES]}

    def is_fragment(text: str) -> bool:
        """иностранных дел is linked to 外交部长, which translates the longer phrase."""
        longer = (other for other in sure if set(runs_of[text]) < set(runs_of[other]))
        return any(sure[text][0] in sure[other] for other in longer)

    return {text: own for text, own in sure.items() if own and not is_fragment(text)}


def _words(corpus: Corpus, side: int, sentence: Side, stopwords: set[str]) -> dict[str, list[str]]:
    language = corpus.languages()[side]
    lemmas = {
        fields.translated(language.headword(token.lemma)): token.lemma
        for token in sentence.tokens
        if token.pos in ("NOUN", "PROPN", "ADJ", "VERB", "X")
        and language.commonness(token.lemma) < _EVERYDAY
        and language.fold(token.lemma) not in stopwords
    }
    counts = pairs_with(corpus.engine, fields.WORDS[side], lemmas)
    rarest = sorted(filter(counts.__getitem__, lemmas), key=counts.__getitem__)[:_MOST_WORDS]
    words = [lemmas[key] for key in rarest]
    return dict(zip(words, map(_usual, best_translations(corpus, side, words)), strict=True))


@lru_cache(8192)
def _sure(corpus: Corpus, _version: str, lang: str, phrase: str) -> list[str]:
    checkpoint()
    try:
        results = look_up(corpus, Search(phrase[:MAX_QUERY], side=lang, limit=0))
    except QueryError:
        return []
    return _usual(results.translations)


def _usual(translations: Sequence[Translation]) -> list[str]:
    """The sure ones. Beside a far commoner one, a single use may be a translator's slip."""
    sure = [each for each in translations if each.tier == Tier.SURE]
    return [t.text for t in sure if t.count > 1 or t.checked or sure[0].count < _FAR_COMMONER]
