"""Which documents a search's filters leave."""

import re
from collections.abc import Callable, Iterable, Sequence

from diglot_core.corpus import Corpus
from diglot_core.index import fields
from diglot_core.index.engines.query import Terms
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Document
from diglot_core.model.schemas import FILTERS, Search
from diglot_core.works.copies import works_of

NOT_GIVEN = "(none)"
"""The value that keeps the documents that do not say."""
_YEARS = re.compile(r"(-?[0-9]{1,4})?\s*(\.\.|[-–—])?\s*(-?[0-9]{1,4})?")


def document_filter(corpus: Corpus, search: Search, side: int) -> Terms | None:
    is_once = search.once and side in works_of(corpus.store).sides
    if not (is_once or any(getattr(search, name).strip() for name in FILTERS)):
        return None
    chosen = filtered(corpus.store.documents(), search)
    if is_once:
        chosen = works_of(corpus.store).without_copies(chosen, side)
    return Terms(fields.DOCUMENT, tuple(document.id for document in chosen))


def filtered(documents: Iterable[Document], search: Search) -> list[Document]:
    """A filter may name several values, with | between them."""
    known = list(documents)
    given = ((name, getattr(search, name).strip()) for name in FILTERS)
    tests = [_test(name, value, known) for name, value in given if value]
    return [document for document in known if all(test(document) for test in tests)]


def filter_key(value: str) -> str:
    """Values with one key are one value: Talk and talk."""
    return value.strip().casefold()


def _test(name: str, value: str, known: Sequence[Document]) -> Callable[[Document], bool]:
    if name == "year":
        spans = [
            (None,) if each.strip() == NOT_GIVEN else _years(each) for each in value.split("|")
        ]
        return lambda document: any(document.metadata.year in span for span in spans)

    def keys(document: Document) -> tuple[str, ...]:
        if name == "document":
            return document.id, filter_key(document.metadata.title)
        return (filter_key(getattr(document.metadata, name)) or NOT_GIVEN,)

    wanted = {filter_key(value)}
    if "|" in value and all(wanted.isdisjoint(keys(document)) for document in known):
        wanted = set(map(filter_key, value.split("|")))
    return lambda document: not wanted.isdisjoint(keys(document))


def _years(text: str) -> range:
    found = _YEARS.fullmatch(text.strip())
    first, dash, last = found.groups() if found else (None, None, None)
    if not (first or last) or (last and not dash):
        raise QueryError("Give the year as 1967, or years as 1950..1999, 2000.. or ..1917.")
    years = range(int(first or -9999), int((last or 9999) if dash else first or 0) + 1)
    if not years:
        raise QueryError("Give the earlier year first: %(years)s.", years=f"{last}..{first}")
    return years
