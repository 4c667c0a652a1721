"""What a restore changed, for the operator to read."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import Connection, select

from diglot_core.store.backups.access import AccessChanges
from diglot_core.store.edits.restoring import KeptEdits
from diglot_core.store.schema import documents, imports, lists, published_imports, settings


class Differences(Struct, frozen=True):
    """The names of the documents, or of the level lists, that a restore changed."""

    back: list[str]
    """Only the backup has them."""
    gone: list[str]
    """The backup lacks them."""
    changed: list[str]
    """The backup has another version."""


class Restored(Struct, frozen=True):
    access: AccessChanges
    documents: Differences
    """By title."""
    level_lists: Differences
    """By language."""
    model_changed: bool
    scoring_changed: bool
    """Between single and double scoring."""
    pairs_kept_hidden: int
    edits_dropped: int
    """Made after the backup. Editors find them on their list of work to be done again."""


class _Item(NamedTuple):
    name: str
    version: object


class Inventory(NamedTuple):
    documents: dict[str, _Item]
    level_lists: dict[str, _Item]
    model: bytes | None
    double_scoring: bool


def read_inventory(connection: Connection, model: bytes | None) -> Inventory:
    details = (column for column in documents.c if column is not documents.c.import_id)
    published = select(*details, imports.c.content_hash, imports.c.model)
    level_lists = select(lists.c.name, lists.c.version).filter_by(kind="levels")
    scoring = select(settings.c.value).filter_by(name="double_scoring")
    return Inventory(
        {
            row.id: _Item(row.title, tuple(row))
            for row in connection.execute(published.select_from(published_imports))
        },
        {row.name: _Item(*row) for row in connection.execute(level_lists)},
        model,
        bool(connection.scalar(scoring)),
    )


def compare(
    before: Inventory, after: Inventory, access: AccessChanges, kept: KeptEdits
) -> Restored:
    return Restored(
        access,
        _differences(before.documents, after.documents),
        _differences(before.level_lists, after.level_lists),
        model_changed=before.model != after.model,
        scoring_changed=before.double_scoring != after.double_scoring,
        pairs_kept_hidden=kept.hidden_pairs,
        edits_dropped=kept.dropped_edits,
    )


def _differences(before: Mapping[str, _Item], after: Mapping[str, _Item]) -> Differences:
    return Differences(
        back=sorted(item.name for key, item in after.items() if key not in before),
        gone=sorted(item.name for key, item in before.items() if key not in after),
        changed=sorted(item.name for key, item in after.items() if before.get(key, item) != item),
    )
