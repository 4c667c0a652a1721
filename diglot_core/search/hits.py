"""A matched pair as a hit of the reply, with its highlights."""

from collections.abc import Sequence

from diglot_core.dictionary.matches import MatchedPair, merge_spans
from diglot_core.index.pair_view import PairView
from diglot_core.model.layout import PLAIN
from diglot_core.model.pairs import Link, Side, Span
from diglot_core.model.schemas import Hit, Passage, Source, WordLink
from diglot_core.search.scope import SearchScope

_SHOWS_STRESS = frozenset("ёЁ\u0301")


def make_hit(scope: SearchScope, found: MatchedPair) -> Hit:
    also, search = scope.conditions.named_words(found.view, found.matches), scope.search
    stored, view, matches, tier = found
    here, there = found.spans
    tokens = [number for match in matches if not match.is_wrong for number in match.tokens]
    passages = (
        Passage(
            language.tag,
            side.text,
            core,
            _without(merge_spans(attached), merge_spans([*core, *named])),
            language.read_aloud(side) if search.pinyin else [],
            stresses(side) if search.stress else [],
            _without(merge_spans(named), core),
        )
        for language, side, core, attached, named in (
            (view.language, view.here, here, view.attached_here(tokens), also[view.side]),
            (view.other_language, view.there, there, view.linked_there(tokens), also[view.other]),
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


def stresses(side: Side) -> list[int]:
    """Where the stressed vowels end, except in words that show their stress already."""
    return [
        token.start + token.stress
        for token in side.tokens
        if token.stress and _SHOWS_STRESS.isdisjoint(side.form(token))
    ]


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
