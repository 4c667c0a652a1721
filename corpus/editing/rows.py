"""Edited pairs in the store. They take the place of the imported ones, so all readers see them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from sqlalchemy import Connection, Row, delete, insert, select, update

from corpus.errors import NotFoundError
from corpus.store.packing import digest, pack, unpack
from corpus.store.schema import changes, documents, imports, pairs, pending, published_pairs
from corpus.store.twins import first_twins
from corpus.types import Pair


class Piece(Struct, frozen=True):
    """A pair with its name, which it keeps through corrections."""

    id: str
    pair: Pair

    @property
    def texts(self) -> tuple[str, str]:
        return self.pair.sides[0].text, self.pair.sides[1].text

    @property
    def text_version(self) -> str:
        return digest(self.id, *self.texts)


class Replacement(Struct, frozen=True):
    """Neighbouring pairs, whole, as an edit found them and as it left them."""

    before: list[Piece]
    after: list[Piece]


class Placed(NamedTuple):
    document: str
    import_id: int
    position: int
    piece: Piece


def version_of(pieces: Sequence[Piece]) -> str:
    """Changes with whatever an editor can change, and not with the model's links."""
    return " ".join(
        f"{each.text_version}-"
        + digest(each.pair.links_edit, each.pair.is_hidden, str(each.pair.confidence))
        for each in pieces
    )


def find_pair(connection: Connection, pair_id: str) -> Placed:
    if run := find_run(connection, [pair_id]):
        return run[0]
    raise NotFoundError("The corpus no longer has this pair.")


def find_run(connection: Connection, ids: Sequence[str]) -> list[Placed]:
    """Empty unless these pairs are all published, one after another."""
    query = select(pairs, documents.c.id.label("document")).select_from(published_pairs)
    rows = connection.execute(query.where(pairs.c.id.in_(ids)).order_by(pairs.c.position)).all()
    starts = {(row.import_id, row.position - number) for number, row in enumerate(rows)}
    if [row.id for row in rows] != list(ids) or len(starts) != 1:
        return []
    return [Placed(row.document, row.import_id, row.position, piece_of(row)) for row in rows]


def piece_of(row: Row[*tuple[Any, ...]]) -> Piece:
    return Piece(row.id, unpack(row.packed))


def swap(connection: Connection, old: Sequence[Placed], new: Sequence[Piece]) -> None:
    """Put pairs in the place of a run, and log them for the index."""
    _, import_id, start, _ = old[0]
    its_rows, position = pairs.c.import_id == import_id, pairs.c.position
    gone = [placed.piece for placed in old]
    connection.execute(delete(pairs).where(its_rows, position.between(start, old[-1].position)))
    if growth := len(new) - len(old):
        # By way of the negatives, since no two rows may share a position even for a moment.
        later = update(pairs).where(its_rows, position > start)
        connection.execute(later.values(position=-1 - position - growth))
        connection.execute(
            update(pairs).where(its_rows, position < 0).values(position=-1 - position)
        )
    rows = [
        {"position": at, "id": each.id, "text_hash": digest(*each.texts), "packed": pack(each.pair)}
        for at, each in enumerate(new, start)
    ]
    connection.execute(insert(pairs).values(import_id=import_id), rows)
    paired = sum(each.pair.is_paired for each in new) - sum(each.pair.is_paired for each in gone)
    counts = {"pairs": imports.c.pairs + paired, "unpaired": imports.c.unpaired + growth - paired}
    connection.execute(update(imports).where(imports.c.id == import_id).values(**counts))
    _log_changes(connection, [*gone, *new])


def set_pending(connection: Connection, pieces: Sequence[Piece], *, is_pending: bool) -> None:
    """A lone sentence, or a pair that an editor linked, never waits for the model."""
    connection.execute(delete(pending).where(pending.c.pair_id.in_([each.id for each in pieces])))
    for each in pieces if is_pending else ():
        if each.pair.is_paired and not each.pair.links_edit:
            connection.execute(insert(pending).values(pair_id=each.id))


def _log_changes(connection: Connection, pieces: Sequence[Piece]) -> None:
    ids = {piece.id for piece in pieces}
    twins = first_twins([digest(*piece.texts) for piece in pieces], pairs.c.id.not_in(list(ids)))
    ids.update(connection.scalars(twins))
    connection.execute(insert(changes), [{"pair_id": pair_id} for pair_id in sorted(ids)])
