"""Entries in brief, for lists of words: translations without examples."""

from collections.abc import Sequence
from threading import Lock
from typing import Annotated

from cachetools import LRUCache
from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.dictionary.caching import version_of_entries
from diglot_core.dictionary.curated import CuratedEntries
from diglot_core.dictionary.entries import translations_of
from diglot_core.dictionary.term_stats import terms_of
from diglot_core.languages import Languages
from diglot_core.languages.base import clip
from diglot_core.languages.sides import possible_sides
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Results, Translation

_MOST_TRANSLATIONS = 4
_MOST_BACK_TRANSLATED = 6
_Best = tuple[Translation, ...]
_cache: LRUCache[tuple[Corpus, str, int, str], _Best] = LRUCache(8192)
_cache_lock = Lock()


class Gloss(Struct, frozen=True):
    text: str
    lang: str
    pinyin: str
    translations: Annotated[
        tuple[Translation, ...],
        Meta(description="Its first few sure translations, or else the best possible one."),
    ]


class Glosses(Struct, frozen=True):
    words: list[Gloss]


def glosses(corpus: Corpus, languages: Languages, side: int, lemmas: Sequence[str]) -> list[Gloss]:
    language, pinyin_of = languages[side], corpus.curations.pinyin_of
    return [
        Gloss(lemma, language.tag, pinyin_of(lemma, language, best[0].text if best else ""), best)
        for lemma, best in zip(lemmas, best_translations(corpus, side, lemmas), strict=True)
    ]


def best_translations(corpus: Corpus, side: int, lemmas: Sequence[str]) -> list[_Best]:
    state = version_of_entries(corpus) if lemmas else ""
    with _cache_lock:
        found = {lemma: _cache.get((corpus, state, side, lemma)) for lemma in lemmas}
    if missing := [lemma for lemma, best in found.items() if best is None]:
        fresh = dict(zip(missing, _best(corpus, side, missing), strict=True))
        with _cache_lock:
            _cache.update({(corpus, state, side, lemma): best for lemma, best in fresh.items()})
        found |= fresh
    return [found[lemma] or () for lemma in lemmas]


def sure_translations(corpus: Corpus, side: int, lemmas: Sequence[str]) -> dict[str, list[str]]:
    """By lemma: its first few sure translations, which may be none."""
    return {
        lemma: [each.text for each in best if each.tier == Tier.SURE]
        for lemma, best in zip(lemmas, best_translations(corpus, side, lemmas), strict=True)
    }


def back_translations(corpus: Corpus, results: Results) -> list[Gloss]:
    """What each of an entry's sure translations is itself translated as."""
    languages = corpus.languages()
    (side,) = possible_sides("", results.side, languages)
    sure = [t.text for t in results.translations if t.tier == Tier.SURE]
    return glosses(corpus, languages, 1 - side, sure[:_MOST_BACK_TRANSLATED])


def _best(corpus: Corpus, side: int, lemmas: Sequence[str]) -> list[_Best]:
    curated = CuratedEntries.of_side(corpus, side)
    headwords = [clip(curated.language.headword(lemma)) for lemma in lemmas]
    terms = dict(zip(headwords, terms_of(corpus, side, headwords), strict=True))
    lists = map(translations_of(corpus, curated, terms).__getitem__, headwords)
    return [
        tuple([t for t in listed[:_MOST_TRANSLATIONS] if t.tier == Tier.SURE] or listed[:1])
        for listed in lists
    ]
