"""Compares how two translators, documents, authors or genres translate a query."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from diglot_core.concordance.frequencies import Rate, rates_by
from diglot_core.corpus import Corpus
from diglot_core.languages import language
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Results, Search, Short
from diglot_core.search import look_up
from diglot_core.search.filters import filter_key

_EXAMPLES = 3


class ComparisonRequest(Search, frozen=True):
    by: Annotated[
        Literal["translator", "document", "author", "genre"], Meta(description="What to compare.")
    ] = "translator"
    first: Annotated[Short, Meta(description="By default, the one with the most hits.")] = ""
    second: Annotated[Short, Meta(description="By default, the next.")] = ""


class Compared(Struct, frozen=True):
    name: str
    value: Annotated[str, Meta(description="What the filter takes.")]
    results: Annotated[Results, Meta(description="With a few examples.")]


class Choice(Struct, frozen=True):
    text: str
    tier: Tier
    counts: Annotated[list[int], Meta(description="Pairs, for each column.")]


class Comparison(Struct, frozen=True):
    offered: Annotated[list[Rate], Meta(description="All that can be compared, most hits first.")]
    columns: Annotated[list[Compared], Meta(description="Two, unless the corpus has fewer.")]
    target: Annotated[str, Meta(description="The language tag of the translations.")]
    translations: list[Choice]


def compare(corpus: Corpus, asked: ComparisonRequest) -> Comparison:
    search = replace(asked, cursor="", start=None, sort="best", limit=_EXAMPLES, alone=True)
    rates = rates_by(corpus, search, asked.by)
    offered = sorted((rate for rate in rates if rate.name), key=lambda rate: -rate.count)
    names = {rate.value: rate.name for rate in offered}
    # One that the filters have left out gives way to a default.
    known = {filter_key(key): rate.value for rate in offered for key in (rate.name, rate.value)}
    picked = [known.get(filter_key(given), "") for given in (asked.first, asked.second)]
    defaults = (value for value in names if value not in picked)
    chosen = [value or next(defaults, "") for value in picked]
    columns = [
        Compared(names[value], value, look_up(corpus, replace(search, **{asked.by: value})))
        for value in chosen
        if value
    ]
    searched = columns[0].results.side if columns else None
    target = next(tag for tag in corpus.langs() if tag != searched)
    return Comparison(offered, columns, target, _choices(columns, target, search))


def _choices(columns: list[Compared], target: str, search: Search) -> list[Choice]:
    fold, choices = language(target).fold, dict[str, Choice]()
    for number, column in enumerate(columns):
        for each in column.results.translations:
            key = fold(each.text)
            if fold(search.translation.strip()) not in ("", key) or search.sense not in (
                0,
                each.sense,
            ):
                continue
            choice = choices.setdefault(key, Choice(each.text, each.tier, [0] * len(columns)))
            choice.counts[number] = each.count
            if each.tier == Tier.SURE:
                choices[key] = replace(choice, tier=each.tier)
    return sorted(choices.values(), key=lambda c: (c.tier != Tier.SURE, -sum(c.counts)))
