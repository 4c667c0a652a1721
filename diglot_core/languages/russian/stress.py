"""Russian stress, from a table of word forms. A word whose stress is in doubt gets no mark."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import regex

from diglot_core.languages.base import Partners
from diglot_core.languages.cues import Cue, by_translation, read_cues
from diglot_core.languages.tables import table_at
from diglot_core.model.pairs import Side

SHIPPED = Path(__file__).with_name("stress.dawg")
"""For each form, the number of its stressed vowel from 1. Names have their capital."""
AS_HEADWORD = "="
"""Comes before a homograph in the table, to give its stress as a dictionary form."""
ACUTE = "\N{COMBINING ACUTE ACCENT}"
_VOWEL = regex.compile("[аеёиоуыэюя]", regex.IGNORECASE)


@cache
def _homographs() -> dict[str, list[Cue]]:
    return read_cues(Path(__file__).with_name("homographs.tsv"))


@lru_cache(1 << 14)
def vowel_ends(word: str) -> list[int]:
    return [found.end() for found in _VOWEL.finditer(word)]


def in_sentence(side: Side, words: Sequence[str], partners: Partners) -> list[int]:
    """Where the stressed vowels end. `words` are the tokens in today's spelling."""
    found = []
    for number, (token, word) in enumerate(zip(side.tokens, words, strict=True)):
        form = side.form(token)
        ends = vowel_ends(form)
        # In не было the stress moves to не.
        is_unstressed = word in ("было", "были") and number and words[number - 1].lower() == "не"
        if len(ends) < 2 or is_unstressed or ACUTE in form or len(ends) != len(vowel_ends(word)):
            continue
        vowel = _of_form(word, is_name=token.pos == "PROPN")
        # A noun keeps its stress in all its forms here, but a verb may not: писа́ть, пи́шет.
        if has_homograph(token.lemma) and (token.pos == "NOUN" or word.lower() == token.lemma):
            vowel = _marked_vowel(by_meaning(token.lemma, partners(number))) or vowel
        if 0 < vowel <= len(ends):
            found.append(token.start + ends[vowel - 1])
    return found


def in_headword(lemma: str, translation: str) -> list[int]:
    """Where the stressed vowel of a dictionary form ends, if that is known."""
    if cues := _homographs().get(lemma):
        vowel = _marked_vowel(by_meaning(lemma, translation) if cues[1:] else cues[0].reading)
    else:
        vowel = table_at(SHIPPED).get(lemma, 0) or table_at(SHIPPED).get(AS_HEADWORD + lemma, 0)
    return [vowel_ends(lemma)[vowel - 1]] if vowel else []


def marked(text: str, ends: Sequence[int]) -> str:
    return ACUTE.join(text[start:end] for start, end in pairwise([0, *ends, len(text)]))


def has_homograph(lemma: str) -> bool:
    return len(_homographs().get(lemma, ())) > 1


def by_meaning(lemma: str, translation: str) -> str:
    """A homograph with the mark that its translation calls for: замо́к for 锁. Empty if unknown."""
    return by_translation(_homographs().get(lemma, ()), translation)


def _of_form(form: str, *, is_name: bool) -> int:
    """The number of the stressed vowel from 1, or 0 if it is unknown or depends on the meaning."""
    as_name, as_word = (
        table_at(SHIPPED).get(form.title(), 0),
        table_at(SHIPPED).get(form.lower(), 0),
    )
    if is_name:
        return int(as_name)
    # A capital may mean a name that was not recognised: Иванов or иванов.
    return 0 if form[:1].isupper() and as_name not in (0, as_word) else int(as_word)


def _marked_vowel(word: str) -> int:
    return len(vowel_ends(word.partition(ACUTE)[0])) if word else 0
