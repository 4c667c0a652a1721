"""Decides where each section runs: in this process, or on workers if the job is worth them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from diglot_core.model.errors import InputError
from diglot_core.model.progress import Progress
from indexer.checking import Findings
from indexer.comparable import ComparableAligner
from indexer.pipeline.ray_workers import RayWorkers
from indexer.pipeline.reading import CheckedSource, Position
from indexer.pipeline.sections import SectionCutter, StartedSection, in_order
from indexer.pipeline.stages import Batch, Section, run_stages
from indexer.pipeline.workers import LocalWorkers, ModelRecipe, usual_workers
from indexer.words.aligner import Aligner, WordAligner

_WORTH_WORKERS = 4000
"""Pairs. Fewer are linked before the workers have loaded their models."""


@dataclass(frozen=True)
class Placement:
    device: str | None = None
    workers: int | None = None
    """How many processes link at once. By default it follows from the hardware and the job."""
    ray: str | None = None
    """The address of a cluster."""


class SectionRunner:
    def __init__(
        self,
        placement: Placement,
        model: str | None,
        aligner: Callable[[], Aligner],
    ) -> None:
        self._placement, self._model, self._aligner = placement, model, aligner
        self._pairs_seen = 0
        self._workers: LocalWorkers | RayWorkers | None = None
        self._begun: dict[str, StartedSection] = {}

    @property
    def lookahead(self) -> int:
        """How many sections, or small documents, should be under way at once."""
        return 2 * self._workers.size if self._workers else 1

    def expect(self, source: CheckedSource) -> None:
        """Begins a document of one section before its turn, if there are workers."""
        if self._workers and not isinstance(source.content, ComparableAligner):
            section = SectionCutter(source, (0, 0)).section((0, 0))
            if section.stop is None and source.content_hash not in self._begun:
                self._begun[source.content_hash] = self._workers.begin(section)

    def batches(
        self,
        source: CheckedSource,
        start: Position,
        findings: Findings,
        checkpoint: Path,
        progress: Progress,
    ) -> Iterable[Batch]:
        aligner, begun = self._aligner(), self._begun.pop(source.content_hash, None)

        def here(section: Section) -> StartedSection:
            return lambda found: run_stages(section, aligner, found, checkpoint, progress)

        if begun and start == (0, 0):
            return begun(findings)
        if not isinstance(aligner, WordAligner):  # a statistical one learns from the whole text
            if self._placement.ray:
                raise InputError("A statistical model runs on one machine. Leave out --ray.")
            return here(Section(source, start))(findings)
        self._pairs_seen += source.size[0] - start[0]
        self._workers = self._workers or self._new_workers(aligner)
        # One long text stays here, where it shows progress and can resume in the middle.
        is_cut = source.unit == "pairs"
        if self._workers and is_cut:
            return in_order(source, start, self._workers.begin, self.lookahead, findings)
        return in_order(source, start, here, 1, findings)

    def close(self) -> None:
        if self._workers:
            self._workers.close()
        self._workers, self._begun, self._pairs_seen = None, {}, 0

    def _new_workers(self, aligner: WordAligner) -> LocalWorkers | RayWorkers | None:
        placement, hardware = self._placement, aligner.encoder.hardware
        size = placement.workers
        if placement.ray:
            recipe = ModelRecipe.of(aligner, self._model)
            return RayWorkers(recipe, placement.ray, placement.device, size or 0)
        if size is None and self._pairs_seen >= _WORTH_WORKERS:
            size = usual_workers(hardware)
        if size is None or size < 2:
            return None
        return LocalWorkers(ModelRecipe.of(aligner, self._model), hardware, size)
