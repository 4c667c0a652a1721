"""Reads a document's text and layout without its tokens and links, which is much faster."""

import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, select

from diglot_core.model.layout import PLAIN, Layout
from diglot_core.model.pairs import Document, Pair
from diglot_core.store.database import Database
from diglot_core.store.schema import documents, pairs
from diglot_core.system.pacing import checkpoint

_BATCH_SIZE = 2000


class _SideText(msgspec.Struct, array_like=True, gc=False):
    text: str


_WANTED = {
    "sides": tuple[_SideText, _SideText],
    "starts_paragraph": bool,
    "is_hidden": bool,
    "layout": Layout | None,
}
# Made from Pair's own fields, since a packed pair is read by position.
_FIELDS = [(name, _WANTED.get(name, msgspec.Raw), None) for name in Pair.__struct_fields__]
_SKIMMED: type[Any] = msgspec.defstruct("_Skimmed", _FIELDS, array_like=True)
_decode = msgspec.msgpack.Decoder(_SKIMMED).decode


class PairText(NamedTuple):
    id: str
    position: int
    texts: tuple[str, str]
    starts_paragraph: bool
    layout: Layout

    @property
    def lone_side(self) -> int | None:
        """The side that has the text, if the other has none."""
        return None if all(self.texts) else int(not self.texts[0])


def visible_texts(database: Database, document: Document) -> Iterator[PairText]:
    """Streams the pairs that are not hidden, in reading order."""
    its_import = select(documents.c.import_id).where(documents.c.id == document.id)
    size = document.pairs + document.unpaired
    for batch in _skimmed(database, its_import.scalar_subquery(), size):
        for pair_id, position, pair in batch:
            if not pair.is_hidden:
                texts = pair.sides[0].text, pair.sides[1].text
                starts = bool(pair.starts_paragraph)
                yield PairText(pair_id, position, texts, starts, pair.layout or PLAIN)


def all_texts(
    database: Database, import_id: int, size: int
) -> Iterator[list[tuple[int, tuple[str, str]]]]:
    """Streams batches of an import's positions and texts, hidden or not."""
    for batch in _skimmed(database, import_id, size):
        yield [(at, (pair.sides[0].text, pair.sides[1].text)) for _, at, pair in batch]


def _skimmed(
    database: Database, import_id: int | ColumnElement[int], size: int
) -> Iterator[list[tuple[str, int, Any]]]:
    query = select(pairs.c.id, pairs.c.position, pairs.c.packed)
    query = query.where(pairs.c.import_id == import_id).order_by(pairs.c.position)
    for start in range(0, size, _BATCH_SIZE):
        checkpoint()
        batch = query.where(pairs.c.position.between(start, min(start + _BATCH_SIZE, size) - 1))
        with database.reading() as connection:
            rows = connection.execute(batch).all()
        yield [(key, at, _decode(zlib.decompress(packed))) for key, at, packed in rows]
