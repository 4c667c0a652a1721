"""The stages of `add`: read, pair sentences, analyse, link, refine, write. See `stages.py`."""

from indexer.pipeline.pipeline import Outcome, Pipeline, Report
from indexer.pipeline.running import Placement

__all__ = ["Outcome", "Pipeline", "Placement", "Report"]
