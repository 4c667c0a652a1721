"""A result's headword and translations, arranged as a dictionary's entry."""

from itertools import chain
from typing import NamedTuple

from diglot_core.corpus import Corpus
from diglot_core.languages.chinese.typed_pinyin import has_pinyin
from diglot_core.languages.sides import original_side, possible_sides
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Search, Translation
from diglot_core.search.entry_reply import EntryReply, senses_shown
from portal.pages.passages import ExampleLayout, example
from portal.pages.pronunciation import by_reading, heading_pinyin, stressed_heading
from portal.preferences import current_preferences

_POSSIBLE_IN_VIEW = 6
_POSSIBLE_IN_A_SENSE = 2
_RENDERINGS_IN_VIEW = 4
_FOLDED_AT_FIRST = 40
"""Rare translations in the folded list. A function word has thousands."""


class TranslationView(NamedTuple):
    """A translation as the page shows it."""

    text: str
    count: int  # type: ignore[assignment]
    percent: int
    pinyin: str
    renderings: tuple[str, ...]
    is_chosen: bool
    is_checked: bool
    level: str
    reading: str


class SenseView(NamedTuple):
    number: int | None
    sure: list[TranslationView]
    possible: list[TranslationView]
    percent: int
    back: list[str]
    example: ExampleLayout | None
    reading: str
    """Which of the headword's pronunciations it belongs to, if there are several."""


class EntryView(NamedTuple):
    headword: str
    is_merged: bool
    """True for a query with syntax, which has no single headword."""
    pinyin: str
    target: str
    """The translations' language tag."""
    has_pinyin: bool
    senses: list[SenseView]
    possible: list[TranslationView]
    """Those in view that do not stand beside a sense's sure words."""
    rare: list[TranslationView]
    unlisted: int
    stressed: str
    """The headword with its stress mark."""

    @property
    def translations(self) -> list[TranslationView]:
        grouped = (t for sense in self.senses for t in (*sense.sure, *sense.possible))
        return [*grouped, *self.possible, *self.rare]


def lay_out_entry(
    corpus: Corpus, search: Search, reply: EntryReply, *, unabridged: bool
) -> EntryView:
    languages, results = corpus.languages(), reply.results
    (side,) = possible_sides("", results.side, languages)
    language, target = languages[side], languages[1 - side]
    is_translated = original_side((language.tag, target.tag)) is None
    # In one language, the pairs that keep the word are counted apart.
    offered = [t for t in results.translations if not (t.kept and results.changes)]
    linked = sum(translation.count for translation in offered)
    chosen = target.fold(search.translation.strip())

    def percent_of(count: int) -> int:
        return max(1, round(100 * count / max(linked, 1)))

    def view(translation: Translation, *, with_pinyin: bool = True) -> TranslationView:
        text, count = translation.text, translation.count
        pinyin = corpus.curations.pinyin_of(text, target, results.entry) if with_pinyin else ""
        is_chosen, is_checked = target.fold(text) == chosen, translation.checked
        renderings, level = translation.renderings[:_RENDERINGS_IN_VIEW], translation.level
        return TranslationView(
            text,
            count,
            percent_of(count),
            pinyin,
            renderings,
            is_chosen,
            is_checked,
            level,
            translation.reading,
        )

    def sense_view(words: list[Translation]) -> SenseView:
        lead = words[0]
        hit = next((each.hit for each in results.sense_examples if each.sense == lead.sense), None)
        return SenseView(
            lead.sense,
            [view(translation) for translation in words],
            [view(translation) for translation in beside.get(lead.sense, ())],
            percent_of(sum(translation.count for translation in words)),
            reply.back_translations.get(lead.text, []),
            example(hit, current_preferences(), brief=True) if hit else None,
            lead.reading,
        )

    sure = by_reading(senses_shown(results, offered))
    possible = [t for t in offered if t.tier != Tier.SURE]
    # One example is too few to stand in view, unless there is little else.
    least = 2 if is_translated and sure and len(possible) > 3 else 1
    in_view = [t for t in possible if t.count >= least][:_POSSIBLE_IN_VIEW]
    in_view += [t for t in possible if chosen == target.fold(t.text) and t not in in_view]
    beside: dict[int | None, list[Translation]] = {
        number: [t for t in in_view if t.sense == number][:_POSSIBLE_IN_A_SENSE]
        for number in filter(None, (words[0].sense for words in sure))
    }
    texts_in_view = {translation.text for translation in in_view}
    rare = [t for t in possible if t.text not in texts_in_view]
    listed = rare if unabridged else rare[:_FOLDED_AT_FIRST]
    headword, is_merged = results.entry or results.read_as or search.q, not results.entry
    return EntryView(
        headword,
        is_merged,
        heading_pinyin(corpus, results, headword, language, sure) if results.is_plain else "",
        target.tag,
        any(map(has_pinyin, languages)),
        [sense_view(words) for words in sure],
        [
            view(translation)
            for translation in in_view
            if translation not in chain(*beside.values())
        ],
        [view(translation, with_pinyin=False) for translation in listed],
        len(rare) - len(listed),
        stressed_heading(results, headword, sure),
    )
