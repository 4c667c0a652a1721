"""A part of the corpus, chosen by a search's filters, and reading its pairs."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from diglot_core.corpus import Corpus
from diglot_core.languages.sides import original_side, possible_sides
from diglot_core.model.errors import NotFoundError
from diglot_core.model.pairs import Document, StoredPair
from diglot_core.model.schemas import FILTERS, Parameters, Search, Short
from diglot_core.search.filters import filtered

_BATCH = 200


class Selection(Parameters, frozen=True):
    side: Annotated[Short, Meta(description="The source language. By default, the first.")] = ""
    document: Annotated[Short, Meta(description="Only this document, by id or title.")] = ""
    author: Short = ""
    translator: Short = ""
    genre: Short = ""
    year: Short = ""
    original: Short = ""

    def source_side(self, corpus: Corpus) -> int:
        if self.side.strip():
            return possible_sides("", self.side, corpus.languages())[0]
        return original_side(corpus.langs()) or 0

    def search(self, q: str, lang: str) -> Search:
        """A search for a word's translations within these documents."""
        return Search(q, side=lang, limit=0, **{name: getattr(self, name) for name in FILTERS})

    def documents(self, corpus: Corpus) -> list[Document]:
        if chosen := filtered(corpus.store.documents(), self.search("", "")):
            return chosen
        raise NotFoundError("No document fits these filters.")


def visible_pairs(
    corpus: Corpus, documents: Sequence[Document], most: int | None = None
) -> Iterator[StoredPair]:
    """Yields the pairs that readers may see, or evenly spaced batches of about `most` in all.

    No transaction is open between pairs, so the server may pause the caller.
    """
    sizes = [(document, document.pairs + document.unpaired) for document in documents]
    share = min(1.0, most / max(1, sum(size for _, size in sizes))) if most else 1.0
    due = 0.0
    for document, size in sizes:
        for start in range(0, size, _BATCH):
            count = min(_BATCH, size - start)
            if due >= 0:
                batch = list(corpus.store.pairs_of(document, start, start + _BATCH))
                yield from (s for s in batch if s.pair.is_paired and not s.pair.is_hidden)
                due -= count
            due += share * count
