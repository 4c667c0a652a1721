"""Writes edited pairs over the imported rows, so that every reader sees them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from sqlalchemy import Connection, Row, delete, insert, select, update

from diglot_core.model.errors import NotFoundError
from diglot_core.model.pairs import Pair
from diglot_core.store.duplicates import first_duplicates
from diglot_core.store.edits.log import EditKey, EditKind, EditLog
from diglot_core.store.packing import digest, pack, unpack
from diglot_core.store.schema import changes, documents, imports, pairs, pending, published_pairs
from diglot_core.store.shared_originals import move_places

_BATCH_SIZE = 10_000
_UNKNOWN = "?"


class NamedPair(Struct, frozen=True):
    """A pair with its id, which it keeps through corrections."""

    id: str
    pair: Pair

    @property
    def texts(self) -> tuple[str, str]:
        return self.pair.sides[0].text, self.pair.sides[1].text

    @property
    def text_hash(self) -> str:
        return digest(*self.texts)

    @property
    def text_version(self) -> str:
        return digest(self.id, *self.texts)

    @property
    def version(self) -> str:
        """What a page sends as `seen`. It changes with the text and with an editor's links."""
        return f"{self.text_version}-{self.pair.links_edit}"


class Replacement(Struct, frozen=True):
    """A run of adjacent pairs before an edit and after it."""

    before: list[NamedPair]
    after: list[NamedPair]
    neighbours: tuple[str, str] = (_UNKNOWN, _UNKNOWN)
    """The hashes of the texts before and after them, which tell repeats of a text apart."""
    is_partial: bool = False
    """For an edit of links: its author did not see all of them."""

    @property
    def pair_keys(self) -> list[tuple[str, str]]:
        return [(named.id, named.text_hash) for named in (*self.before, *self.after)]

    @property
    def changes_text(self) -> bool:
        return [named.texts for named in self.before] != [named.texts for named in self.after]

    @property
    def shows_hidden_text(self) -> bool:
        hidden = [sum(p.pair.is_hidden for p in run) for run in (self.before, self.after)]
        return hidden[1] < min(hidden[0], len(self.after))

    def in_context(self) -> Iterator[tuple[NamedPair, tuple[str, str]]]:
        """Each pair, before the edit and after it, with the hashes of its neighbours' texts."""
        for run in self.before, self.after:
            hashes = [self.neighbours[0], *(p.text_hash for p in run), self.neighbours[1]]
            yield from zip(run, zip(hashes, hashes[2:], strict=False), strict=True)


class PairRow(NamedTuple):
    document: str
    import_id: int
    position: int
    named: NamedPair


def find_pair(connection: Connection, pair_id: str) -> PairRow:
    if run := find_run(connection, [pair_id]):
        return run[0]
    raise NotFoundError("The corpus no longer has this pair.")


def find_run(connection: Connection, ids: Sequence[str]) -> list[PairRow]:
    """The rows of these pairs. Empty unless all are published and adjacent, in this order."""
    run = find_pairs(connection, ids)
    starts = {(each.import_id, each.position - number) for number, each in enumerate(run)}
    return run if [each.named.id for each in run] == list(ids) and len(starts) == 1 else []


def find_pairs(connection: Connection, ids: Sequence[str]) -> list[PairRow]:
    """The rows of the published pairs among these, in reading order."""
    query = select(pairs, documents.c.id.label("document")).select_from(published_pairs)
    rows = connection.execute(query.where(pairs.c.id.in_(ids)).order_by(pairs.c.position))
    return [PairRow(row.document, row.import_id, row.position, named_pair_of(row)) for row in rows]


def published_ids(connection: Connection, ids: Sequence[str]) -> set[str]:
    query = select(pairs.c.id).select_from(published_pairs)
    batches = (ids[start : start + _BATCH_SIZE] for start in range(0, len(ids), _BATCH_SIZE))
    return {
        pair_id
        for batch in batches
        for pair_id in connection.scalars(query.where(pairs.c.id.in_(batch)))
    }


def named_pair_of(row: Row[*tuple[Any, ...]]) -> NamedPair:
    return NamedPair(row.id, unpack(row.packed))


def save_edit(
    log: EditLog,
    author: str,
    kind: EditKind,
    run: Sequence[PairRow],
    new: list[NamedPair],
    *,
    undoes: int | None = None,
    is_partial: bool = False,
) -> int:
    """Replaces a run of rows with new pairs, and logs that as an edit."""
    first, neighbours = run[0], neighbours_of(log.connection, run)
    change = Replacement([row.named for row in run], new, neighbours, is_partial)
    swap(log.connection, run, new)
    number = log.append(author, EditKey(kind, first.document, first.named.id), change, undoes)
    log.index(number, change.pair_keys)
    return number


def neighbours_of(connection: Connection, run: Sequence[PairRow]) -> tuple[str, str]:
    """The hashes of the texts before and after a run of rows. Empty at the document's ends."""
    texts = select(pairs.c.text_hash).where(pairs.c.import_id == run[0].import_id)
    before, after = (
        connection.scalar(texts.where(pairs.c.position == position)) or ""
        for position in (run[0].position - 1, run[-1].position + 1)
    )
    return before, after


def close_drafts(connection: Connection, document_id: str) -> None:
    """Keeps a document's open imports from resuming: a realignment copies pairs by position."""
    its_imports = update(imports).where(imports.c.document_id == document_id)
    connection.execute(its_imports.values(is_open=False))


def swap(connection: Connection, old: Sequence[PairRow], new: Sequence[NamedPair]) -> None:
    """Replaces a run of rows with new pairs, and adds them to the change log."""
    gone = [row.named for row in old]
    replace_rows(connection, old, new)
    _log_changes(connection, [*gone, *new])
    mark_pending(connection, gone, new)


def replace_rows(connection: Connection, old: Sequence[PairRow], new: Sequence[NamedPair]) -> None:
    _, import_id, start, _ = old[0]
    its_rows, position = pairs.c.import_id == import_id, pairs.c.position
    gone = [row.named for row in old]
    connection.execute(delete(pairs).where(its_rows, position.between(start, old[-1].position)))
    if growth := len(new) - len(old):
        move_places(connection, import_id, start, len(old), len(new))
        # Shift through negative positions, since no two rows may share one even for a moment.
        later = update(pairs).where(its_rows, position > start)
        connection.execute(later.values(position=-1 - position - growth))
        connection.execute(
            update(pairs).where(its_rows, position < 0).values(position=-1 - position)
        )
    rows = [
        {"position": at, "id": each.id, "text_hash": each.text_hash, "packed": pack(each.pair)}
        for at, each in enumerate(new, start)
    ]
    connection.execute(insert(pairs).values(import_id=import_id), rows)
    paired = sum(each.pair.is_paired for each in new) - sum(each.pair.is_paired for each in gone)
    counts = {"pairs": imports.c.pairs + paired, "unpaired": imports.c.unpaired + growth - paired}
    connection.execute(update(imports).where(imports.c.id == import_id).values(**counts))


def mark_pending(
    connection: Connection, old: Sequence[NamedPair], new: Sequence[NamedPair]
) -> None:
    """Queues pairs for the model if their text is new, or if they have unlinked new words."""
    its_rows = pending.c.pair_id.in_([named.id for named in (*old, *new)])
    waiting = set(connection.scalars(select(pending.c.pair_id).where(its_rows)))
    linked = {(p.texts, p.pair.links) for p in old if p.id not in waiting}
    connection.execute(delete(pending).where(its_rows))
    for named in new:
        pair = named.pair
        is_stale = not pair.has_curated_links and (named.texts, pair.links) not in linked
        if pair.is_paired and (is_stale or any(pair.new_words)):
            connection.execute(insert(pending).values(pair_id=named.id))


def _log_changes(connection: Connection, run: Sequence[NamedPair]) -> None:
    ids = {named.id for named in run}
    duplicates = first_duplicates([named.text_hash for named in run], pairs.c.id.not_in(list(ids)))
    ids.update(connection.scalars(duplicates))
    connection.execute(insert(changes), [{"pair_id": pair_id} for pair_id in sorted(ids)])
