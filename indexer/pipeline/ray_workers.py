"""Runs sections as tasks on a Ray cluster. Ray runs a task again if its worker dies."""

import logging
import os
from functools import partial
from typing import Any

from diglot_core.model.errors import DiglotError, InputError, UnavailableError
from indexer.pipeline.sections import StartedSection
from indexer.pipeline.stages import Section
from indexer.pipeline.workers import (
    CORES_EACH,
    MOST_ON_A_CARD,
    Finished,
    ModelRecipe,
    awaited,
    work,
)

_ON_A_CARD = 4
"""Ray does not tell a card's memory, so by default it is shared by as many as a small one holds."""
_RETRIES = 5


class RayWorkers:
    def __init__(self, recipe: ModelRecipe, address: str, device: str | None, size: int) -> None:
        """`size` is how many workers to keep busy, or 0 for as many as suit the cluster."""
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ModuleNotFoundError:
            raise InputError('--ray needs Ray. Run `pip install ".[ray]"`.') from None
        try:
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (ConnectionError, ValueError) as error:
            raise UnavailableError(
                "No Ray cluster answers at %(address)s: %(cause)s", address=address, cause=error
            ) from error
        self._ray: Any = ray
        nodes = [node["Resources"] for node in self._ray.nodes() if node["Alive"]]
        cards = int(sum(node.get("GPU", 0) for node in nodes)) if device != "cpu" else 0
        cores = [int(node["CPU"]) for node in nodes if node.get("CPU")]
        if not cores or (device not in (None, "cpu") and not cards):
            self.close()
            raise UnavailableError("The Ray cluster has no device of the kind asked for.")
        if cards:
            shared_by = min(max(1, size // cards), MOST_ON_A_CARD) if size else _ON_A_CARD
            self.size, needs = cards * shared_by, {"num_cpus": 1, "num_gpus": 1 / shared_by}
            recipe = recipe._replace(device="cuda", on_its_card=shared_by)
        else:
            threads = min(max(1, sum(cores) // size) if size else CORES_EACH, *cores)
            self.size, needs = sum(each // threads for each in cores), {"num_cpus": threads}
            recipe = recipe._replace(device="cpu", threads=threads)
        self._recipe = ray.put(recipe)
        # With no limit on calls, a worker's process lives on, and its model stays loaded.
        self._task = self._ray.remote(max_calls=0, max_retries=_RETRIES, **needs)(work)

    def begin(self, section: Section) -> StartedSection:
        ray, task = self._ray, self._task.remote(self._recipe, section)

        def result() -> Finished:
            try:
                finished: Finished = ray.get(task)
            except ray.exceptions.RayTaskError as error:
                raise (error.cause if isinstance(error.cause, DiglotError) else error) from None
            except ray.exceptions.RayError as error:
                raise UnavailableError(
                    "The Ray cluster failed: %(cause)s Run the command again to go on.", cause=error
                ) from error
            return finished

        return partial(awaited, result)

    def close(self) -> None:
        self._ray.shutdown()
