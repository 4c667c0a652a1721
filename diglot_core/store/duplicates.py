"""Pairs with the same text. The one with the least id is the original, and the rest are repeats."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Select, exists, func, select

from diglot_core.store.schema import documents, pairs, published_pairs

_duplicates, _owners = pairs.alias("duplicates"), documents.alias("owners")
IS_REPEAT = exists().where(
    _duplicates.c.text_hash == pairs.c.text_hash,
    _duplicates.c.id < pairs.c.id,
    # Not a join or an IN, for which SQLite would go through every document.
    select(_owners.c.id)
    .where(_owners.c.import_id == _duplicates.c.import_id)
    .scalar_subquery()
    .is_not(None),
)


def first_duplicates(
    hashes: Collection[str] | Select[tuple[str]], among: ColumnElement[bool]
) -> Select[tuple[str]]:
    """For each text, the lowest id among these pairs: the only one whose IS_REPEAT can change."""
    duplicates = select(func.min(pairs.c.id)).select_from(published_pairs)
    return duplicates.where(pairs.c.text_hash.in_(hashes), among).group_by(pairs.c.text_hash)
