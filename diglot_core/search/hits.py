"""A matched pair as a hit of the reply, with its highlights."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from diglot_core.dictionary.matches import MatchedPair, merge_spans
from diglot_core.index.pair_view import PairView
from diglot_core.languages.base import Language, Partners, untranslated
from diglot_core.model.layout import PLAIN
from diglot_core.model.pairs import SIDES, Link, Pair, Side, Span
from diglot_core.model.schemas import Hit, Passage, Search, Source, WordLink
from diglot_core.search.pronunciations import in_chosen_reading
from diglot_core.search.scope import SearchScope
from diglot_core.system.quoting import quote


def make_hit(scope: SearchScope, found: MatchedPair) -> Hit:
    found = in_chosen_reading(scope, found)
    stored, view, matches, tier = found
    quote([stored])
    here, there = found.spans
    also = [[at for m in matches[:1] for own, at in m.named if own == side] for side in SIDES]
    tokens = [number for match in matches if not match.is_wrong for number in match.tokens]
    passages = (
        _with_aids(
            Passage(
                scope.langs[side],
                stored.pair.sides[side].text,
                core,
                _without(merge_spans(attached), merge_spans([*core, *also[side]])),
                [],
                also=_without(merge_spans(also[side]), core),
            ),
            scope,
            stored.pair,
            side,
        )
        for side, core, attached in (
            (view.side, here, view.attached_here(tokens)),
            (view.other, there, view.linked_there(tokens)),
        )
    )
    about = stored.document.metadata
    return Hit(
        stored.id,
        tier,
        Source(stored.document.id, about.title, about.author, about.translator, about.year),
        stored.position,
        next(passages),
        next(passages),
        [_word_link(view, link) for link in view.links],
        checked=scope.curated.curations.is_checked(stored.pair),
        time=(stored.pair.layout or PLAIN).time(view.side),
    )


def _with_aids(passage: Passage, scope: SearchScope, pair: Pair, side: int) -> Passage:
    language, partners = scope.languages[side], partial(pair.partners, side)
    return with_reading_aids(passage, language, pair.sides[side], scope.search, partners)


def with_reading_aids(
    passage: Passage,
    language: Language,
    text: Side,
    search: Search,
    partners: Partners = untranslated,
) -> Passage:
    """Adds pinyin and stress, if they are asked for."""
    words = language.read_aloud(text, partners) if search.pinyin else []
    return replace(
        passage,
        pinyin=[syllable for word in words for syllable in word.syllables],
        pinyin_words=[(word.span, word.text) for word in words],
        stress=language.stresses(text, partners) if search.stress else [],
    )


def _word_link(view: PairView, link: Link) -> WordLink:
    here, there = view.here.tokens[link.end(view.side)], view.there.tokens[link.end(view.other)]
    return WordLink((here.start, here.end), (there.start, there.end), link.tier, bool(link.role))


def _without(spans: Sequence[Span], holes: Sequence[Span]) -> list[Span]:
    pieces = []
    for start, end in spans:
        for hole_start, hole_end in holes:
            if hole_start < end and start < hole_end:
                pieces.append((start, hole_start))
                start = hole_end
        pieces.append((start, end))
    return [(start, end) for start, end in pieces if start < end]
