"""The record: documents, pairs and the log of what has changed, in SQL."""

from diglot_core.store.database import Database
from diglot_core.store.queries import Store

__all__ = ["Database", "Store"]
