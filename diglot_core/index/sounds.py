"""The terms by which Chinese words are found from their pinyin, and divided by reading."""

from collections.abc import Sequence

from diglot_core.index import fields
from diglot_core.languages.base import clip
from diglot_core.languages.chinese.polyphones import reading_in, readings_of
from diglot_core.languages.chinese.typed_pinyin import pinyin_key


def word_term(lemma: str, syllables: Sequence[str]) -> str:
    return fields.ARROW.join(map(clip, (pinyin_key(syllables), lemma, " ".join(syllables))))


def character_term(character: str, reading: str) -> str:
    """For a character with several readings, wherever it stands: 行 as háng in 银行."""
    return word_term(fields.inside(character), [reading])


def sound_terms(lemma: str, folded: str, syllables: Sequence[str]) -> list[str]:
    if not any(syllables):
        return []
    read = (
        (c, reading_in(c, s)) for c, s in zip(folded, syllables, strict=False) if readings_of(c)
    )
    return [word_term(lemma, [*filter(None, syllables)]), *(character_term(*each) for each in read)]
