"""The pairs that editors changed, which wait for the model's links."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select

from diglot_core.model.pairs import Pair
from diglot_core.store import Database
from diglot_core.store.edits.rows import NamedPair, find_run, named_pair_of, swap
from diglot_core.store.schema import pairs, pending, published_pairs

# Not a join, for which SQLite would go through every pair.
_IS_PENDING = pairs.c.id.in_(select(pending.c.pair_id))


def count_pending(database: Database) -> int:
    query = select(func.count()).select_from(published_pairs).where(_IS_PENDING)
    with database.reading() as connection:
        return connection.scalar(query) or 0


def pending_pairs(database: Database, most: int) -> list[NamedPair]:
    query = select(pairs).select_from(published_pairs).where(_IS_PENDING).limit(most)
    with database.reading() as connection:
        return [named_pair_of(row) for row in connection.execute(query)]


def save_links(database: Database, run: Sequence[NamedPair], linked: Sequence[Pair]) -> None:
    """Stores the model's links. A pair that was edited again in the meantime stays pending."""
    with database.writing() as connection:
        for named, pair in zip(run, linked, strict=True):
            for row in find_run(connection, [named.id]):
                if row.named == named:
                    swap(connection, [row], [NamedPair(named.id, pair)])
                    connection.execute(delete(pending).filter_by(pair_id=named.id))
