"""The SQL store: documents, pairs, edits and accounts. Start at schema.py and queries.py."""

from diglot_core.store.database import Database
from diglot_core.store.queries import Store

__all__ = ["Database", "Store"]
