"""An engine that answers as if some pairs were not in the index."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from diglot_core.index.engines.base import Engine, EngineReply, EngineRequest, IndexDocument
from diglot_core.index.engines.query import AllOf, Query, Terms

_COUNTS_AT_ONCE = 200
"""Under a server's limit on the clauses of one request."""


class FilteredEngine(Engine):
    def __init__(self, engine: Engine, excluded: Query) -> None:
        self._engine, self._excluded = engine, excluded

    def search(self, request: EngineRequest) -> EngineReply:
        kept, marked = self._kept, request.fingerprinted
        filtered = replace(
            request,
            query=kept(request.query),
            facets=[replace(f, among=kept(f.among)) if f.among else f for f in request.facets],
            counts=[*map(kept, request.counts)],
            fingerprinted=kept(marked) if marked else None,
        )
        return self._engine.search(filtered)

    def count_terms(self, field: str, terms: Sequence[str]) -> list[int]:
        counts = []
        for start in range(0, len(terms), _COUNTS_AT_ONCE):
            queries = [Terms(field, (term,)) for term in terms[start : start + _COUNTS_AT_ONCE]]
            counts += self.search(EngineRequest(Terms(field, ()), counts=queries)).counts
        return counts

    def checkpoint(self) -> str | None:
        return self._engine.checkpoint()

    def apply(
        self, stale: Sequence[str], documents: Sequence[IndexDocument], checkpoint: str
    ) -> None:
        self._engine.apply(stale, documents, checkpoint)

    def rebuild(
        self, documents: Iterable[IndexDocument], checkpoint: str, *, low_memory: bool
    ) -> int:
        return self._engine.rebuild(documents, checkpoint, low_memory=low_memory)

    def _kept(self, query: Query) -> Query:
        return AllOf((query,), (self._excluded,))
