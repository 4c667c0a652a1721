"""The record: documents, pairs and the log of what has changed, in SQL."""

from corpus.store.database import Database
from corpus.store.reader import Store

__all__ = ["Database", "Store"]
