"""Finds the translated sentences in texts that match only in part, and in any order."""

from indexer.comparable.comparison import NOTHING_FOUND, Comparison

__all__ = ["NOTHING_FOUND", "Comparison"]
