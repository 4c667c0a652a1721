"""Processes that take sections through the stages, on this machine or on a Ray cluster.

Each has the whole model, so while one runs Python another keeps the card busy.
"""

import gc
import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from functools import lru_cache, partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch

from diglot_core.model.errors import ModelError, UnavailableError
from diglot_core.system.processes import end_with_parent
from indexer.checking import Findings
from indexer.encoder.hardware import Hardware
from indexer.pipeline.sections import StartedSection
from indexer.pipeline.stages import Batch, Section, run_stages
from indexer.words.aligner import WordAligner

Finished = tuple[list[Batch], Findings]

CORES_EACH, CARD_BYTES_EACH, MOST_ON_A_CARD = 4, 4 << 30, 15
"""Without a card, about four cores multiply as fast as one runs the Python around them."""


class ModelRecipe(NamedTuple):
    """Lets another process, or another machine, load the same model."""

    signature: str
    source: str | bytes | None
    """What --model named, or the content of a trained file."""
    device: str | None = None
    threads: int = 1
    on_its_card: int = 1
    """How many workers share the card's memory."""

    @classmethod
    def of(cls, aligner: WordAligner, model: str | None) -> "ModelRecipe":
        is_file = model and Path(model).is_file()
        return cls(aligner.signature, Path(model).read_bytes() if model and is_file else model)


def work(recipe: ModelRecipe, section: Section) -> Finished:
    findings = Findings()
    return list(run_stages(section, _loaded(recipe), findings)), findings


@lru_cache(1)
def _loaded(recipe: ModelRecipe) -> WordAligner:
    torch.set_num_threads(recipe.threads)
    hardware, model = Hardware.detect(recipe.device, shared_by=recipe.on_its_card), recipe.source
    with TemporaryDirectory() as folder:
        if isinstance(model, bytes):
            (path := Path(folder, "model.safetensors")).write_bytes(model)
            model = str(path)
        aligner = WordAligner.load(model, hardware)
    if aligner.signature != recipe.signature:
        raise ModelError("A worker has another model. Install one Diglot on every machine.")
    gc.freeze()  # a collection would otherwise go through all of torch's objects
    gc.set_threshold(50_000)
    return aligner


def awaited(result: Callable[[], Finished], findings: Findings) -> list[Batch]:
    """Waits for a worker's section, and takes over its findings."""
    batches, found = result()
    findings.extend(found)
    return batches


class LocalWorkers:
    """A pool of processes for each card, or one for the processor."""

    def __init__(self, recipe: ModelRecipe, hardware: Hardware, size: int) -> None:
        import loky  # the standard pool would fork the model's threads

        devices = hardware.siblings()[:size]
        each = size // len(devices)
        self.size = each * len(devices)
        threads = 1 if hardware.is_gpu else max(1, loky.cpu_count() // size)
        self._pools = [
            (
                loky.ProcessPoolExecutor(
                    each, initializer=end_with_parent, initargs=(os.getpid(),)
                ),
                recipe._replace(device=device, threads=threads, on_its_card=each),
            )
            for device in devices
        ]
        self._turns = cycle(self._pools)

    def begin(self, section: Section) -> StartedSection:
        pool, recipe = next(self._turns)
        try:
            future: Future[Finished] = pool.submit(work, recipe, section)
        except BrokenExecutor as error:
            raise _killed() from error

        def result() -> Finished:
            try:
                return future.result()
            except BrokenExecutor as error:
                raise _killed() from error

        return partial(awaited, result)

    def close(self) -> None:
        for pool, _ in self._pools:
            pool.shutdown(kill_workers=True)


def _killed() -> UnavailableError:
    return UnavailableError(
        "A worker was killed. Run the command again, with fewer --workers if memory is short."
    )


def usual_workers(hardware: Hardware) -> int:
    """As many as the cores and the cards' memory allow. With fewer than two, none are started."""
    import loky

    cores: int = loky.cpu_count()
    if hardware.device.type != "cuda":
        return 0 if hardware.is_gpu else cores // CORES_EACH
    on_a_card = min(hardware.free_bytes // CARD_BYTES_EACH, MOST_ON_A_CARD)
    return min(cores - 1, on_a_card * len(hardware.siblings()))
