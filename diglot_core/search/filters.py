"""Which documents a search's filters leave."""

import re
from collections.abc import Iterable

from diglot_core.corpus import Corpus
from diglot_core.index import fields
from diglot_core.index.engines.query import Query, Terms
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Document
from diglot_core.model.schemas import FILTERS, Search

_YEARS = re.compile(r"(-?[0-9]{1,4})?\s*(\.\.|[-–—])?\s*(-?[0-9]{1,4})?")


def document_filter(corpus: Corpus, search: Search) -> Query | None:
    if not any(getattr(search, name).strip() for name in FILTERS):
        return None
    chosen = filtered(corpus.store.documents(), search)
    return Terms(fields.DOCUMENT, tuple(document.id for document in chosen))


def filtered(documents: Iterable[Document], search: Search) -> list[Document]:
    years = _years(search.year.strip()) if search.year.strip() else None
    wanted = {name: _key(getattr(search, name)) for name in FILTERS if name != "year"}

    def passes(document: Document) -> bool:
        about = document.metadata
        return (years is None or about.year in years) and all(
            value in (document.id, _key(about.title))
            if name == "document"
            else value == _key(getattr(about, name))
            for name, value in wanted.items()
            if value
        )

    return list(filter(passes, documents))


def _key(value: str) -> str:
    return value.strip().casefold()


def _years(text: str) -> range:
    found = _YEARS.fullmatch(text)
    first, dash, last = found.groups() if found else (None, None, None)
    if not (first or last) or (last and not dash):
        raise QueryError("Give the year as 1967, or years as 1950..1999, 2000.. or ..1917.")
    return range(int(first or -9999), int((last or 9999) if dash else first or 0) + 1)
