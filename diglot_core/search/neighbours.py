"""Adds to hits the pairs that stand before and after them in their documents."""

from msgspec.structs import replace

from diglot_core.model.schemas import Hit, Neighbour
from diglot_core.search.scope import SearchScope
from diglot_core.system.quoting import MOST_AROUND, is_restricted, quote


def with_neighbours(scope: SearchScope, hits: list[Hit], around: int) -> list[Hit]:
    store = scope.corpus.store
    documents = {each.id: each.document for each in store.packed_pairs([hit.id for hit in hits])}

    def widened(hit: Hit) -> Hit:
        before, after, document = list[Neighbour](), list[Neighbour](), documents[hit.id]
        reach = min(around, MOST_AROUND) if is_restricted(document) else around
        for stored in store.pairs_of(document, hit.position - reach, hit.position + reach + 1):
            if stored.position != hit.position and not stored.pair.is_hidden:
                quote([stored], in_bulk=True)
                sides = stored.pair.sides
                neighbour = Neighbour(sides[scope.side].text, sides[1 - scope.side].text)
                (before if stored.position < hit.position else after).append(neighbour)
        return replace(hit, before=before, after=after)

    return [widened(hit) for hit in hits if hit.id in documents]
