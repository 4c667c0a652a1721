"""Checks pairs that came ready-made: gives each a confidence, and mends slips. See `rows.py`."""

from indexer.checking.findings import Findings
from indexer.checking.rows import AnalysedRow, check_rows

__all__ = ["AnalysedRow", "Findings", "check_rows"]
