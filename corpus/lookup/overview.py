"""What a corpus holds, and the words that show it at its best."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from corpus.corpus import Corpus
from corpus.errors import QueryError, UnavailableError
from corpus.lookup import look_up
from corpus.lookup.caching import era_of, state_of
from corpus.lookup.glosses import Gloss, glosses
from corpus.lookup.sides import original_side
from corpus.lookup.vocabulary import Vocabulary
from corpus.shapes import Hit, Search
from corpus.types import SIDES, Document, Langs
from corpus.wordlist.counting import Substitution
from corpus.wordlist.keeping import keeper_of

_COMMON_WORDS = 150
_CONTENT_WORDS = "NOUN", "VERB", "ADJ", "X"
_WORDS_A_SIDE = 5
_SPECIMEN_SENSES = 3


class Overview(Struct, frozen=True):
    langs: Langs
    pairs: int
    documents: Annotated[list[Document], Meta(description="Largest first.")]
    words: Annotated[list[Gloss], Meta(description="Common words with several sure translations.")]
    examples: Annotated[list[Hit], Meta(description="Of the first word, one a translation.")]


def overview(corpus: Corpus) -> Overview:
    langs = corpus.langs()
    documents = sorted(corpus.store.documents(), key=lambda document: -document.pairs)
    likeliest: tuple[Substitution, ...] = ()
    if original_side(langs) is not None:
        with suppress(UnavailableError):  # the first count of a large corpus
            likeliest = tuple(keeper_of(corpus).at_hand().substitutions[:_COMMON_WORDS])
    words, examples = _showcase(corpus, state_of(corpus), likeliest)
    return Overview(langs, sum(d.pairs for d in documents), documents, words, examples)


@lru_cache(4)
def _showcase(
    corpus: Corpus, _state: str, likeliest: Sequence[Substitution]
) -> tuple[list[Gloss], list[Hit]]:
    languages = corpus.languages()
    if (original := original_side(corpus.langs())) is None:
        era = era_of(corpus)
        chosen = (glosses(corpus, languages, s, _words_to_try(corpus, era, s)) for s in SIDES)
        words = [word for side in chosen for word in side if word.translations]
    else:
        words = [w for side in (original, 1 - original) for w in _replaced(corpus, likeliest, side)]
    searches = [
        Search(word.text, side=word.lang, translation=translation.text, limit=1, pinyin=True)
        for word in words[:1]
        for translation in word.translations[:_SPECIMEN_SENSES]
    ]
    return words, [hit for search in searches for hit in look_up(corpus, search).hits]


def _replaced(corpus: Corpus, likeliest: Sequence[Substitution], side: int) -> Iterator[Gloss]:
    """Words of the likeliest substitutions. The two sides show different ones."""
    tag, is_original = corpus.langs()[side], side == keeper_of(corpus).original
    pairs = [(row.word, row.replacement) for row in likeliest if not row.same_root]
    partners: dict[str, list[str]] = {}
    for word, partner in pairs if is_original else (p[::-1] for p in pairs[_WORDS_A_SIDE:]):
        partners.setdefault(word, []).append(partner)
    for word in list(partners)[:_WORDS_A_SIDE]:
        with suppress(QueryError):
            found = look_up(corpus, Search(word, side=tag, headword=word, limit=0)).translations
            if shown := tuple(t for t in found if t.text in partners[word]):
                yield Gloss(word, tag, "", shown)


@lru_cache(4)
def _words_to_try(corpus: Corpus, _era: str, side: int) -> list[str]:
    languages, vocabulary = corpus.languages(), Vocabulary(corpus, side)
    common = vocabulary.lemmas(vocabulary.linked_headwords(_COMMON_WORDS))
    lemmas = list(dict.fromkeys(lemma for lemma, pos in common.values() if pos in _CONTENT_WORDS))
    target = languages[1 - side]
    # The tagger calls 到 a verb and 阿 a noun. Their translations show a preposition and names.
    words = [
        word
        for word in glosses(corpus, languages, side, lemmas)
        if word.translations and target.readings(word.translations[0].text)[0].pos in _CONTENT_WORDS
    ]
    piece = 3 if target.spaced else 1
    words.sort(key=lambda word: -_variety(word, piece))
    return [word.text for word in words[:_WORDS_A_SIDE]]


def _variety(word: Gloss, piece: int) -> float:
    """Its senses after the first. Translations that share a piece are likely to be one sense."""
    first, seen, variety = word.translations[0], set[str](), 0.0
    for translation in word.translations:
        text = translation.text
        pieces = {text[at : at + piece] for at in range(max(1, len(text) - piece + 1))}
        if seen and seen.isdisjoint(pieces):
            # A sense needs a few examples, and should not be lost beside the first.
            variety += min(translation.count, 5) * (translation.count / (first.count or 1)) ** 0.25
        seen |= pieces
    return variety
