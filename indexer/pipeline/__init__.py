"""The stages of `add`: read, pair sentences, analyse, link, refine, write. See `pipeline.py`."""

from indexer.pipeline.pipeline import Outcome, Pipeline, Report

__all__ = ["Outcome", "Pipeline", "Report"]
