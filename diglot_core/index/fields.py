"""The index's fields, most with one name for each side, and how their terms are spelled."""

from collections.abc import Sequence

from msgspec import Struct

from diglot_core.index.engines.base import IndexSchema
from diglot_core.index.engines.query import AllOf, Terms
from diglot_core.languages.base import LONGEST, clip

VERSION = 8
"""Raise it when index documents change. An index of another version is rebuilt."""

WORDS = "words0", "words1"
"""Headwords, also marked by `inside` as part of a longer word and by `translated` if linked."""
TRANSLATIONS = "renderings0", "renderings1"
SOUNDS = "sounds0", "sounds1"
"""toneless pinyin→lemma→pinyin. Only of characters with several readings: see sounds.py."""
PHRASES = "phrases0", "phrases1"
"""PhraseTerms. Only for scripts with spaces."""
GOVERNMENT = "government0", "government1"
"""verb→preposition→case"""
TEXT = "text0", "text1"
"""Lemmas, Chinese characters or Tibetan syllables in order, broken at punctuation."""
LINKED_TEXT = "linked_text0", "linked_text1"
"""TEXT with a GAP for each unlinked unit. Only for scripts without spaces."""
DOCUMENT = "document"
MARKS = "marks"

SCHEMA = IndexSchema(
    version=f"v{VERSION}",
    counted=(
        *(*WORDS, *TRANSLATIONS, *SOUNDS, *PHRASES, *GOVERNMENT),
        *(DOCUMENT, MARKS),
    ),
    ordered=(*TEXT, *LINKED_TEXT),
)

REPEAT, UNPAIRED = "repeat", "unpaired"
PAIRS = AllOf(exceptions=(Terms(MARKS, (UNPAIRED,)),))
ORIGINALS = AllOf(exceptions=(Terms(MARKS, (REPEAT, UNPAIRED)),))
GAP = "_"
TRANSLATED = ">"
ARROW = "→"
"""Joins the parts of a term. It is punctuation, so no headword holds it."""
SHORTEST_CORRECTED = 4
"""The shortest word that gets spelling corrections. Shorter ones have too many neighbours."""


def unit_term(key: str) -> str:
    return "".join(clip(key).split()) or GAP


def units_text(keys: Sequence[str]) -> str:
    """Joins units' keys with spaces, with a fast path for keys that need no cleaning."""
    text = " ".join(keys)
    is_plain = text.split() == list(keys) and (
        len(text) <= LONGEST or max(map(len, keys)) <= LONGEST
    )
    return text if is_plain else " ".join(map(unit_term, keys))


def length(side: int, units: int) -> str:
    """The term in MARKS for a side of this many units, not counting punctuation."""
    return f"length{side}{ARROW}{units}"


def inside(headword: str) -> str:
    return f"<{clip(headword)}"


def translated(headword: str) -> str:
    return TRANSLATED + clip(headword)


def prefix(headword: str) -> str:
    return clip(headword) + ARROW


class TranslationTerm(Struct, frozen=True, order=True, gc=False):
    """A translation as an index term. A pair has one for each headword and translation."""

    headword: str
    translation: str
    is_strong: bool
    similarity: int
    """In hundredths."""
    clues: int = 0
    """The `Clue` flags of its link."""
    whole: str = ""
    """The longer word that the translation is a part of, if any."""

    @classmethod
    def parse(cls, term: str) -> "TranslationTerm":
        headword, _, rest = term.partition(ARROW)
        translation, _, evidence = rest.rpartition(ARROW)
        similarity, clues, whole = evidence[1:].split(".", 2)
        return cls(headword, translation, evidence[0] == "s", int(similarity), int(clues), whole)

    def __str__(self) -> str:
        return (
            f"{self.headword}{ARROW}{self.translation}{ARROW}"
            f"{'s' if self.is_strong else 'w'}{self.similarity}.{self.clues}.{self.whole}"
        )
