"""Groups documents by a detail, so that a filter with a group's value keeps exactly that group."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from diglot_core.model.pairs import Document
from diglot_core.search.filters import NOT_GIVEN, filter_key

_MOST_YEARS = 20
"""With more distinct years than this, they are grouped by decade."""

_Label = tuple[str, str]
"""A group's name and value."""


class DocumentGroup(NamedTuple):
    name: str
    """Empty for the documents that do not say."""
    value: str
    documents: list[Document]


def group_documents(
    documents: Sequence[Document], field: str, *, are_years_filtered: bool = False
) -> list[DocumentGroup]:
    """`field` is the name of a filter. Years come in order."""
    if field == "year":
        by_year = _by_detail(documents, field)
        label = _period(by_year, is_filtered=are_years_filtered)
        years = sorted(by_year, key=lambda year: (year is None, year or 0))
        return _grouped((label(year), by_year[year]) for year in years)
    if field == "document":
        titles = distinct_titles(documents)
        return [DocumentGroup(titles[each.id].strip(), each.id, [each]) for each in documents]
    return _grouped(((text, text), own) for text, own in _by_detail(documents, field).items())


def distinct_titles(documents: Sequence[Document]) -> dict[str, str]:
    """By id. A title that several documents have is followed by the translator."""
    uses = Counter(document.metadata.title for document in documents)
    named = ((each.id, each.metadata.title, each.metadata.translator) for each in documents)
    return {key: f"{title} ({by})" if by and uses[title] > 1 else title for key, title, by in named}


def _by_detail(documents: Iterable[Document], field: str) -> dict[Any, list[Document]]:
    found = defaultdict(list)
    for document in documents:
        found[getattr(document.metadata, field)].append(document)
    return found


def _grouped(labelled: Iterable[tuple[_Label, list[Document]]]) -> list[DocumentGroup]:
    """Joins the lists whose values a filter takes for one."""
    labels: dict[str, _Label] = {}
    groups: dict[str, list[Document]] = defaultdict(list)
    for label, documents in labelled:
        key = filter_key(label[1])
        labels[key] = min(label, labels.get(key, label))
        groups[key] += documents
    return [
        DocumentGroup(name.strip(), value.strip() or NOT_GIVEN, groups[key])
        for key, (name, value) in labels.items()
    ]


def _period(years: Collection[int | None], *, is_filtered: bool) -> Callable[[int | None], _Label]:
    by_decade = len(years) > _MOST_YEARS

    def label(year: int | None) -> _Label:
        if year is None or not by_decade:
            return ("" if year is None else str(year),) * 2
        first = year // 10 * 10
        if not is_filtered:
            return f"{first}–{first + 9}", f"{first}..{first + 9}"
        # The row's link replaces the filter, which may have left only a part of the decade.
        own = "|".join(str(each) for each in range(first, first + 10) if each in years)
        return f"{first}–{first + 9}", own

    return label
