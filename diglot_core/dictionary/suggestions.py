"""The words that someone may be in the middle of typing."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from typing import TypeVar

from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.dictionary.glosses import Gloss, glosses
from diglot_core.dictionary.pinyin_words import PinyinWords, Readings
from diglot_core.dictionary.vocabulary import Vocabulary
from diglot_core.languages import Language, Languages
from diglot_core.languages.base import is_word
from diglot_core.languages.chinese.typed_pinyin import has_pinyin, parse_pinyin
from diglot_core.languages.sides import possible_sides
from diglot_core.languages.tibetan.script import TSHEG, TSHEGS
from diglot_core.languages.tibetan.wylie import beginning, begins_so, from_wylie, has_wylie
from diglot_core.model.schemas import TypedQuery

MOST_SUGGESTIONS = 8
_MOST_SPELLED_OUT = 400
"""Tibetan words to fetch before those whose Wylie differs are dropped."""
_Word = TypeVar("_Word")


def suggest(corpus: Corpus, typed: TypedQuery) -> list[Gloss]:
    """Completes a typed word: the word itself if it is one, then the commonest that begin so."""
    text, languages = typed.q.strip(), corpus.languages()
    sides = possible_sides(text, typed.side, languages)
    if not is_word(text.lstrip("'’")[:1]):  # Wylie writes a letter as an apostrophe
        return []
    return _in_turn(*(_on_side(corpus, languages, side, text) for side in sides))


def _in_turn(*lists: Sequence[_Word]) -> list[_Word]:
    return list(filter(None, chain.from_iterable(zip_longest(*lists))))[:MOST_SUGGESTIONS]


def _on_side(corpus: Corpus, languages: Languages, side: int, text: str) -> list[Gloss]:
    language, vocabulary = languages[side], Vocabulary(corpus, side)
    readings: Readings = {}
    if has_pinyin(language) and (pinyin := parse_pinyin(text)):
        words = PinyinWords(corpus, side)
        whole = dict(list(words.read_as(pinyin).items())[: MOST_SUGGESTIONS - 2])
        readings = whole | words.read_as(pinyin, whole=False) | whole
        readings = readings or {phrase: [] for phrase in words.phrases(pinyin)}
    lemmas = list(readings)[:MOST_SUGGESTIONS] or _completions(vocabulary, language, text)
    if has_wylie(language):
        lemmas = _in_turn(_from_wylie(vocabulary, text), lemmas)
    # 长 is offered for chang with that reading, whichever is its commonest.
    return [
        replace(gloss, pinyin=read[0]) if len(read := readings.get(gloss.text, [])) == 1 else gloss
        for gloss in glosses(corpus, languages, side, lemmas)
    ]


def _from_wylie(vocabulary: Vocabulary, text: str) -> list[str]:
    start = beginning(text)
    begun = vocabulary.headwords_from(start, _MOST_SPELLED_OUT) if start else ()
    fitting = islice((word for word in begun if begins_so(word, text)), MOST_SUGGESTIONS)
    headwords = list(dict.fromkeys([*from_wylie(text), *fitting]))
    lemmas = vocabulary.lemmas(headwords)
    return [lemmas[headword][0] for headword in headwords if headword in lemmas]


def _completions(vocabulary: Vocabulary, language: Language, text: str) -> list[str]:
    start = language.fold_piece(text)
    # After a tsheg, the syllable is complete.
    begun = vocabulary.headwords_from(start + TSHEG * (text[-1] in TSHEGS), MOST_SUGGESTIONS)
    inflected = [language.headword(reading.lemma) for reading in language.readings(text)[:2]]
    headwords = list(dict.fromkeys([start, *begun, *inflected]))
    lemmas = vocabulary.lemmas(headwords)
    return [lemmas[headword][0] for headword in headwords if headword in lemmas][:MOST_SUGGESTIONS]
