"""Lays out the frequency page's chart by year."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from diglot_core.concordance.frequencies import Rate

_YEAR = re.compile(r"-?[0-9]+")


class YearBar(NamedTuple):
    rate: Rate
    height: float
    """In per cent of the highest."""
    follows_gap: bool
    """Whether there are years with no texts between it and the bar before it."""


def year_bars(rates: Sequence[Rate]) -> list[YearBar]:
    """Takes years or decades in order. Gives none unless there are two, and a hit in one."""
    dated = [rate for rate in rates if rate.name]
    most = max((rate.per_million for rate in dated), default=0)
    if len(dated) < 2 or not most:
        return []
    years = [list(map(int, _YEAR.findall(rate.name))) for rate in dated]
    return [
        YearBar(rate, round(100 * rate.per_million / most, 1), own[0] > before[-1] + 1)
        for rate, own, before in zip(dated, years, years[:1] + years, strict=False)
    ]
