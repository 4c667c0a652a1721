"""Where a pair's address leads after the pair was merged into another."""

from corpus.editing.log import Kind, Log
from corpus.editing.rows import Replacement
from corpus.store import Store
from corpus.store.schema import edits
from corpus.types import StoredPair


def pair_or_successor(store: Store, pair_id: str) -> StoredPair | None:
    tried = set()
    while pair_id not in tried:
        tried.add(pair_id)
        for stored in store.pairs([pair_id]):
            return stored
        naming = (
            edits.c.kind == Kind.SENTENCES,
            edits.c.value.contains(f'"id":"{pair_id}"', autoescape=True),
        )
        with store.database.reading() as connection:
            for edit in Log(connection).newest(1, *naming):
                after = [piece.id for piece in edit.read(Replacement).after]
                pair_id = pair_id if pair_id in after else after[-1]
    return None
