"""“Did you mean”: for a slip, a missing space, spelling by ear, or the wrong keyboard layout."""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from rapidfuzz.distance import OSA

from diglot_core.corpus import Corpus
from diglot_core.dictionary.pinyin_words import PinyinWords
from diglot_core.dictionary.vocabulary import Vocabulary, commonest_first
from diglot_core.index.fields import SHORTEST_CORRECTED
from diglot_core.languages import Language, Languages
from diglot_core.languages import language as language_of
from diglot_core.languages.chinese.typed_pinyin import (
    TypedPinyin,
    has_pinyin,
    parse_pinyin,
    pinyin_of,
)
from diglot_core.languages.russian.by_ear import by_ear, starts_by_ear
from diglot_core.languages.russian.language import is_known
from diglot_core.languages.sides import possible_sides
from diglot_core.languages.tibetan.wylie import from_wylie, has_wylie
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import primary
from diglot_core.model.schemas import FILTERS, Results, Search, TypedQuery
from diglot_core.search import look_up

_MOST_CORRECTIONS = 5
_MOST_WORDS = 3
"""A longer query is a sentence, and is not corrected."""
_LONGEST_CORRECTED = 24
_LETTER_KEYS = re.compile(r"(?=.*[a-z])(?=.*[][;',.`{}:<>])[][a-z;',.`{}:<>]+", re.IGNORECASE)
"""Latin letters among the marks that are on the keys of Russian letters."""
_QWERTY = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`{}:\"<>~"
_JCUKEN = "йцукенгшщзхъфывапролджэячсмитьбюёхъжэбюё"
_LAYOUTS = str.maketrans(_QWERTY, _JCUKEN), str.maketrans(_JCUKEN[::-1], _QWERTY[::-1])


class Correction(Struct, frozen=True):
    text: str
    lang: str


class Corrections(Struct, frozen=True):
    words: list[Correction]


def is_unknown(search: Search, results: Results) -> bool:
    """Whether nothing was found for lack of the word itself."""
    is_filtered = any(getattr(search, name) for name in ("change", "place", "sense", *FILTERS))
    is_found = results.total or results.translations or results.other_headwords or results.readings
    is_missing = results.is_plain and not (is_found or is_filtered)
    return is_missing or _has_wrong_layout(search.q.strip(), results)


def _has_wrong_layout(text: str, results: Results) -> bool:
    """Whether it is Russian typed on English keys, as b[ is их, and so finds only a stray b."""
    is_foreign = language_of(results.side).script and not results.read_as
    russian = text.lower().translate(_LAYOUTS[0])
    return bool(is_foreign and _LETTER_KEYS.fullmatch(text) and is_known(russian))


def did_you_mean(corpus: Corpus, typed: TypedQuery) -> list[Correction]:
    """Suggests similar queries that have hits, likeliest first, and one for each entry."""
    text, languages = typed.q.strip(), corpus.languages()
    sides = possible_sides(text, typed.side, languages)
    if len(text.split()) > _MOST_WORDS:
        return []
    guesses = [text.lower().translate(layout) for layout in _LAYOUTS]
    for side in sides:
        guesses += _guesses(corpus, languages, side, text)[: 2 * _MOST_CORRECTIONS]
    entries: dict[tuple[str, str], Correction] = {}
    for guess in dict.fromkeys(guesses):
        if guess != text.lower() and len(entries) < _MOST_CORRECTIONS:
            with suppress(QueryError):
                results = look_up(corpus, Search(guess, limit=0))
                if results.total:
                    correction = Correction(results.read_as or guess, results.side)
                    entries.setdefault((results.side, results.headwords[0]), correction)
    return list(entries.values())


def _guesses(corpus: Corpus, languages: Languages, side: int, text: str) -> list[str]:
    language, vocabulary = languages[side], Vocabulary(corpus, side)
    if has_pinyin(language):
        pinyin = parse_pinyin(text) or parse_pinyin(pinyin_of(text, language))
        if not pinyin:
            return []
        known, toneless = PinyinWords(corpus, side), TypedPinyin(pinyin.key, {}, frozenset())
        is_slip = SHORTEST_CORRECTED <= len(pinyin.key) <= _LONGEST_CORRECTED and parse_pinyin(text)
        alike = [*known.read_as(toneless)] or known.phrases(toneless)
        return alike or [*(known.near(toneless) if is_slip else ())]
    if has_wylie(language) and (spellings := from_wylie(text)):
        tibetan = _near_spellings(vocabulary, language, language.fold(spellings[-1]))
        return [*tibetan, *_near_spellings(vocabulary, language, language.fold(text))]
    words = text.split()
    return [
        " ".join([*words[:number], spelling, *words[number + 1 :]])
        for number, word in enumerate(words)
        for spelling in _respellings(vocabulary, language, language.fold(word))
    ] + ["".join(words)] * (len(words) > 1)


def _respellings(vocabulary: Vocabulary, language: Language, word: str) -> list[str]:
    """What sounds the same comes first, then a missing space, then a slip of the finger."""
    if not SHORTEST_CORRECTED <= len(word) <= _LONGEST_CORRECTED:
        return []
    ways = _same_sounds, _with_a_space, _near_spellings
    return [spelling for way in ways for spelling in way(vocabulary, language, word)]


def _same_sounds(vocabulary: Vocabulary, language: Language, word: str) -> list[str]:
    """The known words that someone spelling Russian by ear may mean: хорошо for харашо."""
    if primary(language.tag) != "ru":
        return []
    key = by_ear(word)
    known = commonest_first(
        item for start in starts_by_ear(word) for item in vocabulary.spellings_from(start).items()
    )
    return [spelling for spelling, _ in known if by_ear(language.fold(spelling)) == key]


def _with_a_space(vocabulary: Vocabulary, language: Language, word: str) -> list[str]:
    """The ways to divide a word into two that the corpus has side by side: до свидания."""
    return vocabulary.attested(language, [f"{word[:n]} {word[n:]}" for n in range(1, len(word))])


def _near_spellings(vocabulary: Vocabulary, language: Language, word: str) -> Iterator[str]:
    """Known words with one letter changed, dropped or added, or with two swapped.

    Such a slip leaves one half of the word whole, so the index is asked for each half.
    """
    if len(word) < SHORTEST_CORRECTED:
        return
    middle = len(word) // 2
    # The spellings from the start keep their ё and capitals, so they win a tie.
    known = commonest_first(vocabulary.spellings_from(word[:middle]).items())
    known += vocabulary.spellings_to(word[middle + 1 :]).items()
    near = [(s, pairs) for s, pairs in known if OSA.distance(language.fold(s), word) == 1]
    spellings = {language.fold(spelling): spelling for spelling, _ in reversed(near)}
    near.sort(key=lambda item: -item[1])
    yield from dict.fromkeys(spellings[language.fold(spelling)] for spelling, _ in near)
