"""The index's fields, and how their terms are spelled. Each name takes a side's number."""

from collections.abc import Sequence

from msgspec import Struct

from diglot_core.index.engines.base import RANK, IndexSchema
from diglot_core.index.engines.query import AllOf, Terms
from diglot_core.languages.base import LONGEST, clip

VERSION = 4
"""Raise it when entries change. An index of another version is rebuilt from the store."""

WORDS = "words0", "words1"
"""Headwords, with `inside` for a piece of a longer word and `rendered` for one that is linked."""
TRANSLATIONS = "renderings0", "renderings1"
FORMS = "forms0", "forms1"
"""headword→form→lemma→part of speech"""
ENDINGS = "endings0", "endings1"
"""Forms and headwords spelled backwards, to find a word whose beginning was mistyped."""
SOUNDS = "sounds0", "sounds1"
"""toneless pinyin→lemma→pinyin"""
TEXT = "text0", "text1"
"""The units in order."""
LINKED_TEXT = "linked_text0", "linked_text1"
"""The same with a GAP for each unit that is not linked, where a match can lie inside a word."""
TOKENS = "tokens0", "tokens1"
"""attribute→value, for every token's form, lemma, part of speech and grammar tags."""
SIZES = "sizes0", "sizes1"
"""document→power of two. A pair's add up to its number of words, so a tally gives a document's."""
DOCUMENT = "document"
MARKS = "marks"
EASE = "ease0", "ease1"
"""Ranks that put a side's easier sentences first."""

SCHEMA = IndexSchema(
    version=f"v{VERSION}",
    counted=(*WORDS, *TRANSLATIONS, *FORMS, *ENDINGS, *SOUNDS, *SIZES, DOCUMENT, MARKS),
    unordered=TOKENS,
    ordered=(*TEXT, *LINKED_TEXT),
    ranks=(RANK, *EASE),
)

REPEAT = "repeat"
ORIGINALS = AllOf(exceptions=(Terms(MARKS, (REPEAT,)),))
GAP = "_"
TRANSLATED = ">"
ARROW = "→"
"""Joins the parts of a term. It is punctuation, so no headword holds it."""
SHORTEST_CORRECTED = 4
"""Too many words are one slip away from a shorter one."""


def unit_term(key: str) -> str:
    return "".join(clip(key).split()) or GAP


def units_text(keys: Sequence[str]) -> str:
    """The units' terms in a row. Nearly always they are the keys as they stand."""
    text = " ".join(keys)
    is_plain = text.split() == keys and (len(text) <= LONGEST or max(map(len, keys)) <= LONGEST)
    return text if is_plain else " ".join(map(unit_term, keys))


def inside(headword: str) -> str:
    return f"<{clip(headword)}"


def translated(headword: str) -> str:
    return TRANSLATED + clip(headword)


def ending(key: str) -> str:
    """Its own inverse."""
    return key[::-1][:LONGEST]


def prefix(headword: str) -> str:
    return clip(headword) + ARROW


class TranslationTerm(Struct, frozen=True, order=True, gc=False):
    """A pair has one for each headword and translation, so their counts add up to pairs."""

    headword: str
    translation: str
    is_strong: bool
    similarity: int
    """In hundredths."""

    @classmethod
    def parse(cls, term: str) -> "TranslationTerm":
        headword, _, rest = term.partition(ARROW)
        translation, _, evidence = rest.rpartition(ARROW)
        return cls(headword, translation, evidence[0] == "s", int(evidence[1:]))

    def __str__(self) -> str:
        strength = "s" if self.is_strong else "w"
        return f"{self.headword}{ARROW}{self.translation}{ARROW}{strength}{self.similarity}"
