"""The statistics of a list of substitutions."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.simplification.cache import StatisticalList
from diglot_core.simplification.counting import Totals
from diglot_core.simplification.ratings import NOISE, SYNONYMS, RatedList, RatedSubstitution


class Simplicity(Struct, frozen=True):
    """How the replacements compare with their words, in numbers of unique pairs."""

    pairs: int
    same_root: int
    simpler: int
    more_frequent: int
    as_frequent: int
    both_listed: Annotated[int, Meta(description="The level list has both words.")]
    lower_level: int
    same_level: int


class Overlap(Struct, frozen=True):
    statistical: Totals
    in_common: Annotated[int, Meta(description="Unique pairs that both aligners find.")]
    is_current: Annotated[bool, Meta(description="False if the pairs have changed since.")]


class Summary(Struct, frozen=True):
    pairs: Annotated[int, Meta(description="Of sentences.")]
    words: Annotated[int, Meta(description="On both sides.")]
    neural: Annotated[Totals, Meta(description="From the corpus's own links.")]
    overlap: Annotated[Overlap | None, Meta(description="Once `diglot wordlist` has run eflomal.")]
    scores: Annotated[tuple[int, int, int], Meta(description="Pairs that editors gave 0, 1 and 2.")]
    listed: Annotated[Simplicity, Meta(description="All but what editors called noise.")]
    confirmed: Annotated[Simplicity, Meta(description="What editors gave a 2.")]


@lru_cache(1)
def summarise(rated: RatedList, statistical: StatisticalList | None) -> Summary:
    listed, rows = rated.listed, rated.rows
    scores = Counter(row.score for row in rows)
    overlap = None
    if statistical:
        in_common = sum(row.key in statistical.keys for row in listed.substitutions)
        overlap = Overlap(statistical.totals, in_common, statistical.state == listed.state)
    return Summary(
        listed.pairs,
        listed.words,
        listed.totals,
        overlap,
        (scores[0], scores[1], scores[2]),
        _simplicity([row for row in rows if row.score != NOISE]),
        _simplicity([row for row in rows if row.score == SYNONYMS]),
    )


def _simplicity(rows: Sequence[RatedSubstitution]) -> Simplicity:
    uses = [row.substitution.uses for row in rows]
    steps = [(a.step, b.step) for a, b in (row.levels for row in rows) if a and b]
    return Simplicity(
        len(rows),
        sum(row.substitution.same_root for row in rows),
        sum(row.is_simpler is True for row in rows),
        sum(after > before for before, after in uses),
        sum(after == before for before, after in uses),
        len(steps),
        sum(after < before for before, after in steps),
        sum(after == before for before, after in steps),
    )
