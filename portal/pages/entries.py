"""A result's headword and translations, arranged as a dictionary's entry."""

from typing import NamedTuple

from diglot_core.corpus import Corpus
from diglot_core.dictionary.glosses import back_translations
from diglot_core.languages.chinese.typed_pinyin import has_pinyin
from diglot_core.languages.sides import original_side, possible_sides
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Results, Search, Translation

_POSSIBLE_IN_VIEW = 6
_FOLDED_AT_FIRST = 40
"""A function word has thousands. The rest are one click further."""


class Sense(NamedTuple):
    """A translation as it is listed."""

    text: str
    count: int  # type: ignore[assignment]
    percent: int
    pinyin: str
    back: list[str]
    is_chosen: bool
    is_checked: bool
    level: str


class Entry(NamedTuple):
    headword: str
    is_merged: bool
    """Whether it may hold the examples of several headwords."""
    pinyin: str
    target: str
    """The translations' language tag."""
    has_pinyin: bool
    sure: list[Sense]
    possible: list[Sense]
    rare: list[Sense]
    unlisted: int


def entry(corpus: Corpus, search: Search, results: Results, *, unabridged: bool) -> Entry:
    languages = corpus.languages()
    (side,) = possible_sides("", results.side, languages)
    language, target = languages[side], languages[1 - side]
    # In one language, a kept word is counted apart, and most words lead back to themselves.
    is_translated = original_side((language.tag, target.tag)) is None
    glossed = back_translations(corpus, results) if is_translated else []
    back = {gloss.text: [t.text for t in gloss.translations] for gloss in glossed}
    offered = [t for t in results.translations if not (t.kept and results.changes)]
    linked = sum(translation.count for translation in offered)
    chosen = target.fold(search.translation.strip())

    def sense(translation: Translation, *, with_pinyin: bool = True) -> Sense:
        text, count = translation.text, translation.count
        pinyin = corpus.curations.pinyin_of(text, target) if with_pinyin else ""
        percent = max(1, round(100 * count / max(linked, 1)))
        is_chosen, is_checked = target.fold(text) == chosen, translation.checked
        its_back, level = back.get(text, []), translation.level
        return Sense(text, count, percent, pinyin, its_back, is_chosen, is_checked, level)

    sure = [t for t in offered if t.tier == Tier.SURE]
    possible = [t for t in offered if t.tier != Tier.SURE]
    # One example is too few to stand in view, unless there is little else.
    least = 2 if is_translated and sure and len(possible) > 3 else 1
    in_view = [t for t in possible if t.count >= least][:_POSSIBLE_IN_VIEW]
    in_view += [t for t in possible if chosen == target.fold(t.text) and t not in in_view]
    texts_in_view = {translation.text for translation in in_view}
    rare = [t for t in possible if t.text not in texts_in_view]
    listed = rare if unabridged else rare[:_FOLDED_AT_FIRST]
    # стали is headed so until the reader picks стать or сталь.
    headword, is_merged = results.entry or results.read_as or search.q, not results.entry
    return Entry(
        headword,
        is_merged,
        corpus.curations.pinyin_of(headword, language) if results.is_plain else "",
        target.tag,
        any(map(has_pinyin, languages)),
        [sense(translation) for translation in sure],
        [sense(translation) for translation in in_view],
        [sense(translation, with_pinyin=False) for translation in listed],
        len(rare) - len(listed),
    )
