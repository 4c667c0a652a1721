"""Where a query matches in one pair, and the hit that this makes."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from msgspec.structs import replace

from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.pair_view import PairTranslation, PairView
from diglot_core.languages.base import LONGEST, clip
from diglot_core.model.pairs import Link, Side, Span, StoredPair, Tier
from diglot_core.model.schemas import Hit, Passage, Source, WordLink

TIERS = tuple(Tier)
_SHOWS_STRESS = frozenset("ёЁ\u0301")


class Match(NamedTuple):
    span: Span
    tokens: range
    is_whole: bool
    """False inside a longer word."""
    is_linked: bool
    translation: PairTranslation | None
    translation_key: str | None
    """The folded translation that it counts towards, if any."""
    headword: str = ""
    """Set once that headword's verdicts have been applied."""
    is_wrong: bool = False
    """An editor has rejected what it is linked to."""

    def tier(self, listed: Mapping[str, TranslationStats]) -> Tier:
        if not self.is_linked:
            return Tier.UNLINKED
        translation = listed.get(self.translation_key or "")
        is_strong = self.translation and self.translation.is_strong
        return translation.tier if translation and is_strong else Tier.POSSIBLE


class MatchedPair(NamedTuple):
    """A hit, before it is put into words."""

    stored: StoredPair
    view: PairView
    matches: Sequence[Match]
    tier: Tier

    @property
    def spans(self) -> tuple[list[Span], list[Span]]:
        """Of the matches, and of their translations."""
        translated = (
            s for match in self.matches if match.translation for s in match.translation.spans
        )
        return _merged(match.span for match in self.matches), _merged(translated)


def run_match(view: PairView, span: Span, tokens: range, is_whole: bool) -> Match:
    translation = view.translate(tokens)
    if translation and not is_whole:
        translation = replace(translation, is_strong=False)  # it translates a longer word
    key = translation_key(view, translation)
    return Match(span, tokens, is_whole, bool(translation), translation, key)


def translation_key(view: PairView, translation: PairTranslation | None) -> str | None:
    return view.other_language.fold(clip(translation.text)) if translation else None


def best_tier(matches: Iterable[Match], listed: Mapping[str, TranslationStats]) -> Tier:
    tiers = [match.tier(listed) for match in matches]
    return tiers[0] if len(tiers) == 1 else min(tiers, key=TIERS.index, default=Tier.UNLINKED)


def find_runs(
    view: PairView, pattern: Sequence[Collection[str]]
) -> Iterator[tuple[Span, range, bool]]:
    """Each run of units that fits the pattern: its span, its tokens, and whether they are whole."""
    by_token = view.language.keys(view.here)
    keys = [key if len(key) <= LONGEST else clip(key) for key in chain.from_iterable(by_token)]
    starts: Sequence[int] = range(len(keys) - len(pattern) + 1)
    for step, fitting in enumerate(pattern):
        starts = [start for start in starts if keys[start + step] in fitting]
    firsts = [0, *accumulate(map(len, by_token))] if starts else []

    def place(unit: int) -> tuple[int, Span]:
        number = bisect_right(firsts, unit) - 1
        token = view.here.tokens[number]
        return number, view.language.places(view.here, token)[unit - firsts[number]]

    for start in starts:
        (first, (begins, _)), (last, (_, ends)) = place(start), place(start + len(pattern) - 1)
        is_whole = start == firsts[first] and start + len(pattern) == firsts[last + 1]
        yield (begins, ends), range(first, last + 1), is_whole


def make_hit(
    found: MatchedPair,
    *,
    pinyin: bool,
    stress: bool,
    checked: bool,
    also: Sequence[Sequence[Span]] = ((), ()),
) -> Hit:
    """`also` holds, for side 0 and side 1, the other words that the query names."""
    stored, view, matches, tier = found
    here, there = found.spans
    tokens = [number for match in matches if not match.is_wrong for number in match.tokens]
    passages = (
        Passage(
            language.tag,
            side.text,
            core,
            _without(_merged(attached), _merged([*core, *named])),
            language.read_aloud(side) if pinyin else [],
            _stresses(side) if stress else [],
            _without(_merged(named), core),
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
        [_word_link(view, link) for link in stored.pair.links],
        checked=checked,
    )


def _stresses(side: Side) -> list[int]:
    """Less those that the text shows already."""
    return [
        token.start + token.stress
        for token in side.tokens
        if token.stress and _SHOWS_STRESS.isdisjoint(side.form(token))
    ]


def _word_link(view: PairView, link: Link) -> WordLink:
    here, there = view.here.tokens[link.end(view.side)], view.there.tokens[link.end(view.other)]
    return WordLink((here.start, here.end), (there.start, there.end), link.tier, bool(link.role))


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _without(spans: Sequence[Span], holes: Sequence[Span]) -> list[Span]:
    pieces = []
    for start, end in spans:
        for hole_start, hole_end in holes:
            if hole_start < end and start < hole_end:
                pieces.append((start, hole_start))
                start = hole_end
        pieces.append((start, end))
    return [(start, end) for start, end in pieces if start < end]
