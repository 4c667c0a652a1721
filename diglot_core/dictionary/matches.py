"""Where a query matches in one pair, and how each match is translated there."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from msgspec.structs import replace

from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.pair_view import PairTranslation, PairView
from diglot_core.languages.base import LONGEST, clip
from diglot_core.model.pairs import Span, StoredPair, Tier

TIERS = tuple(Tier)


class Match(NamedTuple):
    span: Span
    tokens: range
    is_whole: bool
    """False inside a longer word."""
    is_linked: bool
    translation: PairTranslation | None
    translation_key: str | None
    """The folded translation that it counts towards, if any."""
    is_wrong: bool = False
    """An editor or the judge has rejected what it is linked to."""
    named: tuple[tuple[int, Span], ...] = ()
    """The side and span of each other word that the query names in this pair."""

    @property
    def listed_translation(self) -> PairTranslation | None:
        """Its translation, unless that is of a longer word and so counts for no entry."""
        return None if self.translation_key is None else self.translation

    def rejected(self) -> "Match":
        return self._replace(is_linked=False, translation=None, translation_key=None, is_wrong=True)

    def unless_stray(self, listed: Mapping[str, TranslationStats]) -> "Match":
        translation = listed.get(self.translation_key or "")
        return self.rejected() if translation and translation.tier == Tier.UNLINKED else self

    def tier(self, listed: Mapping[str, TranslationStats]) -> Tier:
        if not self.is_linked:
            return Tier.UNLINKED
        translation = listed.get(self.translation_key or "")
        is_strong = self.translation and self.translation.is_strong
        return translation.tier if translation and is_strong else Tier.POSSIBLE


class MatchedPair(NamedTuple):
    """A pair with the query's matches in it. A reply's hit is made from this."""

    stored: StoredPair
    view: PairView
    matches: Sequence[Match]
    tier: Tier

    @property
    def spans(self) -> tuple[list[Span], list[Span]]:
        """The spans of the matches, and those of their translations."""
        translated = (
            s for match in self.matches if match.translation for s in match.translation.spans
        )
        return merge_spans(match.span for match in self.matches), merge_spans(translated)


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
    """Finds runs of units that fit. Gives each one's span, tokens, and whether those are whole."""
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


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
