"""The pairs that editors changed, which wait for the model's links."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select

from corpus.editing.rows import Piece, find_run, piece_of, swap
from corpus.store import Database
from corpus.store.schema import pairs, pending, published_pairs
from corpus.types import Pair

# Not a join, for which SQLite would go through every pair.
_IS_PENDING = pairs.c.id.in_(select(pending.c.pair_id))


def count_pending(database: Database) -> int:
    query = select(func.count()).select_from(published_pairs).where(_IS_PENDING)
    with database.reading() as connection:
        return connection.scalar(query) or 0


def pending_pairs(database: Database, most: int) -> list[Piece]:
    query = select(pairs).select_from(published_pairs).where(_IS_PENDING).limit(most)
    with database.reading() as connection:
        return [piece_of(row) for row in connection.execute(query)]


def save_links(database: Database, pieces: Sequence[Piece], linked: Sequence[Pair]) -> None:
    """A pair that was edited again in the meantime goes on waiting."""
    with database.writing() as connection:
        for piece, pair in zip(pieces, linked, strict=True):
            for placed in find_run(connection, [piece.id]):
                if placed.piece == piece:
                    swap(connection, [placed], [Piece(piece.id, pair)])
                    connection.execute(delete(pending).filter_by(pair_id=piece.id))
