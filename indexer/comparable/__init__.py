"""Finds translated sentences in texts that match only in part. Start at `aligner.py`."""

from indexer.comparable.aligner import ComparableAligner
from indexer.comparable.encoders import CachedEncoders

__all__ = ["CachedEncoders", "ComparableAligner"]
