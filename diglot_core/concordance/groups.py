"""Groups documents by a detail, so that a filter with a group's value keeps exactly that group."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from diglot_core.model.pairs import Document
from diglot_core.search.filters import NOT_GIVEN, filter_key

_MOST_YEARS = 20
"""With more distinct years than this, they are grouped by decade."""

_Label = Callable[[Document], tuple[str, str]]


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
        documents = sorted(documents, key=lambda d: (d.metadata.year is None, d.metadata.year or 0))
        return _grouped(documents, _period(documents, is_filtered=are_years_filtered))
    if field == "document":
        titles = distinct_titles(documents)
        return _grouped(documents, lambda d: (titles[d.id], d.id))
    return _grouped(documents, lambda d: (getattr(d.metadata, field),) * 2)


def distinct_titles(documents: Sequence[Document]) -> dict[str, str]:
    """By id. A title that several documents have is followed by the translator."""
    uses = Counter(document.metadata.title for document in documents)
    named = ((each.id, each.metadata.title, each.metadata.translator) for each in documents)
    return {key: f"{title} ({by})" if by and uses[title] > 1 else title for key, title, by in named}


def _grouped(documents: Iterable[Document], label: _Label) -> list[DocumentGroup]:
    groups: dict[str, list[Document]] = {}
    for document in documents:
        groups.setdefault(filter_key(label(document)[1]), []).append(document)
    named = ((min(map(label, group)), group) for group in groups.values())
    return [
        DocumentGroup(name.strip(), value.strip() or NOT_GIVEN, group)
        for (name, value), group in named
    ]


def _period(documents: Iterable[Document], *, is_filtered: bool) -> _Label:
    years = {document.metadata.year for document in documents}
    by_decade = len(years) > _MOST_YEARS

    def label(document: Document) -> tuple[str, str]:
        year = document.metadata.year
        if year is None or not by_decade:
            return ("" if year is None else str(year),) * 2
        first = year // 10 * 10
        if not is_filtered:
            return f"{first}–{first + 9}", f"{first}..{first + 9}"
        # The row's link replaces the filter, which may have left only a part of the decade.
        own = "|".join(str(each) for each in range(first, first + 10) if each in years)
        return f"{first}–{first + 9}", own

    return label
