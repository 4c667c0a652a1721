"""Pages of the list of documents, for corpora of any size."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from diglot_core.model.pairs import Document, Metadata
from diglot_core.store.queries import read_documents
from diglot_core.store.schema import documents

PAGE = 50
_SEARCHED = [documents.c[name] for name in ("id", *Metadata.__struct_fields__) if name != "access"]


class DocumentPage(NamedTuple):
    documents: list[Document]
    total: int


def find_documents(connection: Connection, query: str, start: int) -> DocumentPage:
    """The documents whose details hold every word of the query, by title."""
    if words := _folded(query).split():
        # Matched here, since neither database ignores the case of Cyrillic as the store is set up.
        found = sorted(
            (row.title, row.id)
            for row in connection.execute(select(*_SEARCHED))
            if (text := _folded(" ".join(map(str, filter(None, row)))))
            and all(word in text for word in words)
        )
        total, ids = len(found), [each for _, each in found[start : start + PAGE]]
    else:
        total = connection.scalar(select(func.count()).select_from(documents)) or 0
        in_order = select(documents.c.id).order_by(documents.c.title, documents.c.id)
        ids = list(connection.scalars(in_order.offset(start).limit(PAGE)))
    return DocumentPage(read_documents(connection, documents.c.id.in_(ids)), total)


def _folded(text: str) -> str:
    return text.casefold().replace("ё", "е")
