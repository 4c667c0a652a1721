"""Pairs with the same text. The one with the least id is the original, and the rest are repeats."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Select, exists, func, select

from corpus.store.schema import documents, pairs, published_pairs

_twins, _owners = pairs.alias("twins"), documents.alias("owners")
IS_REPEAT = exists().where(
    _twins.c.text_hash == pairs.c.text_hash,
    _twins.c.id < pairs.c.id,
    # Not a join or an IN, for which SQLite would go through every document.
    select(_owners.c.id)
    .where(_owners.c.import_id == _twins.c.import_id)
    .scalar_subquery()
    .is_not(None),
)


def first_twins(
    hashes: Collection[str] | Select[tuple[str]], among: ColumnElement[bool]
) -> Select[tuple[str]]:
    """When other pairs with these texts come or go, only these can start or stop being repeats."""
    twins = select(func.min(pairs.c.id)).select_from(published_pairs)
    return twins.where(pairs.c.text_hash.in_(hashes), among).group_by(pairs.c.text_hash)
