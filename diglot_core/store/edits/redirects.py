"""Redirects the id of a pair that was merged, or whose text is now in another document."""

from diglot_core.model.pairs import StoredPair
from diglot_core.store import Store
from diglot_core.store.edits.log import EditLog
from diglot_core.store.edits.rows import Replacement
from diglot_core.store.edits.transfer import successor_of


def pair_or_successor(store: Store, pair_id: str) -> StoredPair | None:
    tried = set()
    while pair_id not in tried:
        tried.add(pair_id)
        for stored in store.pairs([pair_id]):
            return stored
        with store.database.reading() as connection:
            log = EditLog(connection)
            last = log.of_pairs([pair_id])[-1:]
            after = [named.id for edit in last for named in edit.read(Replacement).after]
            if after and pair_id not in after:
                pair_id = after[-1]
            elif successor := successor_of(log, pair_id):
                pair_id = successor.id
    return None
