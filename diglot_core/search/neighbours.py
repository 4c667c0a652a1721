"""The sentences around a hit."""

from collections.abc import Sequence

from msgspec.structs import replace

from diglot_core.model.schemas import Hit, Neighbour
from diglot_core.search.scope import SearchScope


def with_neighbours(scope: SearchScope, hits: Sequence[Hit]) -> list[Hit]:
    store, around = scope.corpus.store, scope.search.around
    documents = {document.id: document for document in store.documents()}

    def widened(hit: Hit) -> Hit:
        before: list[Neighbour] = []
        after: list[Neighbour] = []
        stretch = hit.position - around, hit.position + around + 1
        for stored in store.pairs_of(documents[hit.document.id], *stretch):
            if stored.position != hit.position and not stored.pair.is_hidden:
                sides = stored.pair.sides
                neighbour = Neighbour(sides[scope.side].text, sides[1 - scope.side].text)
                (before if stored.position < hit.position else after).append(neighbour)
        return replace(hit, before=before, after=after)

    return [widened(hit) for hit in hits if hit.document.id in documents]
