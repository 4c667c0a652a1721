"""A corpus as visitors see it: without the documents that are for members.

Its store, engine and columns all lack them, so no search, count or suggestion needs to know.
"""

from collections.abc import Sequence
from functools import lru_cache

from sqlalchemy import select

from diglot_core.corpus import Corpus
from diglot_core.index import fields
from diglot_core.index.columns.files import ColumnStore
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.index.engines.filtered import FilteredEngine
from diglot_core.index.engines.query import Terms
from diglot_core.model.pairs import Access
from diglot_core.store import Store
from diglot_core.store.schema import documents
from diglot_core.system.memo import cached_per_owner


def public_part(corpus: Corpus) -> Corpus:
    """The corpus itself, unless it has documents for members."""
    if not corpus.store.database.exists():
        return corpus
    hidden = _members_documents(corpus, corpus.store.last_change())
    return _without(corpus, hidden) if hidden else corpus


@cached_per_owner(1)
def _members_documents(corpus: Corpus, _version: object) -> frozenset[str]:
    query = select(documents.c.id).where(documents.c.access == Access.MEMBERS)
    with corpus.store.database.reading() as connection:
        return frozenset(connection.scalars(query))


@cached_per_owner(1)
def _without(corpus: Corpus, hidden: frozenset[str]) -> Corpus:
    """Caches are keyed by a corpus or its parts, so new objects share none with the old."""
    return _PublicCorpus(corpus, hidden)


class _PublicCorpus(Corpus):
    def __init__(self, whole: Corpus, hidden: frozenset[str]) -> None:
        vars(self).update(vars(whole))
        self.hidden_documents = ids = tuple(sorted(hidden))
        self.index = whole.index
        self.store = Store(whole.store.database, for_visitors=True)
        self.engine = FilteredEngine(whole.engine, Terms(fields.DOCUMENT, ids))
        self.columns = _PublicColumns(whole.columns, ids)


class _PublicColumns(ColumnStore):
    def __init__(self, whole: ColumnStore, hidden: Sequence[str]) -> None:
        self._whole = whole
        self._masked = lru_cache(1)(lambda snapshot: snapshot.without_documents(hidden))

    def checkpoint(self) -> str | None:
        return self._whole.checkpoint()

    def snapshot(self) -> Snapshot:
        masked: Snapshot = self._masked(self._whole.snapshot())
        return masked
