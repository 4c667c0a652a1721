"""Trains the word aligner: self-training on a corpus's own pairs, then training on gold."""

import io
import random
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

from diglot_core.corpus import Corpus
from diglot_core.model.errors import InputError
from diglot_core.model.progress import Progress
from diglot_core.store.packing import digest
from diglot_core.system.files import write_whole
from indexer.encoder.hardware import Hardware
from indexer.encoder.pretrained import load_pretrained
from indexer.sources import GoldLinks
from indexer.training.word_links_trainer import Stage, Trainer
from indexer.words.aligner import WordAligner, find_model
from indexer.words.evaluation import LinkAccuracy, evaluate
from indexer.words.gold import TokenPair
from indexer.words.tokenised import link_tokenised
from indexer.words.weights import Shape, Weights

LONGEST = 150
"""Longer pairs are left out of training: its memory grows with the square of their length."""
SAVE_SECONDS = 30.0
_FEWEST_HELD_OUT = 10
_MOST_FROZEN = 3000
LOOSE_POSSIBLE = 0.7, 0.15


@dataclass(frozen=True)
class TrainingData:
    gold: Sequence[TokenPair]
    held_out: Sequence[TokenPair]
    unlabelled: Sequence[TokenPair] = ()
    partial: bool = False
    """Whether the held-out pairs label only some of their words."""
    loose_possible: bool = False
    """Whether the gold's possible links are loose, and so count for little."""
    keep_encoder: bool = False


@dataclass(frozen=True)
class TrainingResult:
    before: LinkAccuracy
    after: LinkAccuracy
    resumed: bool

    @property
    def is_better(self) -> bool:
        return self.after.aer < self.before.aer


def hold_out(gold: Sequence[TokenPair]) -> tuple[list[TokenPair], list[TokenPair]]:
    """Splits off a fifth by a hash of the text, so that a pair stays held out as the gold grows."""
    kept: list[TokenPair] = []
    held: list[TokenPair] = []
    for pair in gold:
        (kept if int(digest(*pair.left, *pair.right), 16) % 5 else held).append(pair)
    if len(held) < _FEWEST_HELD_OUT:
        raise InputError(
            f"{len(gold)} gold pairs are too few to tell whether a new model is better. "
            "Give about a hundred or more, or name pairs to judge by with --held-out."
        )
    return kept, held


def sample_corpus(corpus: Corpus, size: int) -> list[TokenPair]:
    """Returns about `size` confident pairs, drawn evenly from all documents."""
    documents = corpus.store.documents() if size else []
    if not documents:
        return []
    left, right = corpus.languages()
    share = size / max(sum(document.pairs for document in documents), 1)
    rng, sample = random.Random(0), []
    for pair in (stored.pair for stored in corpus.store.every_pair(documents)):
        if rng.random() < share and pair.confidence > 0.8:
            words = tuple(left.words(pair.sides[0])), tuple(right.words(pair.sides[1]))
            sample.append(TokenPair(*words))
    return sample


def train(
    model: str | None,
    data: TrainingData,
    output: Path,
    progress: Progress,
    *,
    fresh: bool = False,
    only_if_better: bool = True,
) -> TrainingResult:
    """Trains and writes a model; by default, only if it beats the old one on the held-out pairs."""
    start, pretrained = find_model(model)
    name, aligner = pretrained.name, WordAligner(start, pretrained, Hardware.detect())
    before = _evaluate(aligner, data)
    if fresh:
        bare = Shape(start.shape.encoder, start.shape.fingerprint, start.shape.width)
        start = replace(start, classifier={}) if data.keep_encoder else Weights(bare, {}, {})
    stages = _stages(data, aligner, progress, is_new=not start.classifier)
    del aligner, pretrained

    output.parent.mkdir(parents=True, exist_ok=True)
    saved = output.with_name(f"{output.name}.unfinished")
    learnt, resumed = _fit(name, start, stages, saved, progress)
    pretrained = load_pretrained(name, max(start.shape.layers))
    after = _evaluate(WordAligner(learnt, pretrained, Hardware.detect()), data)
    result = TrainingResult(before, after, resumed)
    if result.is_better or not only_if_better:
        learnt.write(output)
    saved.unlink(missing_ok=True)
    return result


def _evaluate(aligner: WordAligner, data: TrainingData) -> LinkAccuracy:
    links = link_tokenised(data.held_out, aligner)
    return evaluate(data.held_out, links, partial=data.partial)


def _stages(
    data: TrainingData, aligner: WordAligner, progress: Progress, *, is_new: bool
) -> list[Stage]:
    gold = _usable(data.gold, data)
    possible = LOOSE_POSSIBLE if data.loose_possible else (1.0, 1.0)
    unlabelled = () if data.keep_encoder and gold else data.unlabelled
    own = _self_labelled(_usable(unlabelled, data), aligner, progress)
    stages = [
        Stage("Self-training", own, 1, 2e-4, 1e-4),
        Stage("Training on gold", gold, 3, 1.5e-3, 3e-4, possible),
    ]
    first = random.Random(0).sample(gold or own, min(len(gold or own), _MOST_FROZEN))
    if data.keep_encoder:
        rate = 3e-3 if is_new else 1e-3
        stages = [Stage("Training the classifier", first, 8, rate, 0, possible)]
    elif is_new:
        stages.insert(0, Stage("Starting the classifier", first, 4, 3e-3, 0, possible))
    if not gold and not own:
        raise InputError("There is nothing to learn from. Give gold pairs, or add to the corpus.")
    return [stage for stage in stages if stage.pairs]


def _usable(pairs: Iterable[TokenPair], data: TrainingData) -> list[TokenPair]:
    held = {(pair.left, pair.right) for pair in data.held_out}
    return [
        pair
        for pair in pairs
        if all(0 < len(side) <= LONGEST for side in (pair.left, pair.right))
        and (pair.left, pair.right) not in held
    ]


def _self_labelled(
    pairs: Sequence[TokenPair], aligner: WordAligner, progress: Progress
) -> list[TokenPair]:
    """Labels pairs with all the model's links. Taking only confident ones would cost recall."""
    labelled = []
    linked = link_tokenised(pairs, aligner, progress=progress) if pairs else ()
    for pair, links in zip(pairs, linked, strict=True):
        found = frozenset((link.left, link.right) for link in links)
        labelled.append(replace(pair, links=GoldLinks(found)))
    return labelled


def _fit(
    name: str, start: Weights, stages: Sequence[Stage], saved: Path, progress: Progress
) -> tuple[Weights, bool]:
    job = digest(start.digest, *map(repr, stages))
    state: dict[str, Any] = torch.load(saved, "cpu", weights_only=True) if saved.exists() else {}
    resumed = state.get("job") == job
    if resumed:
        start = replace(start, classifier=state["classifier"], adapter=state["adapter"])
    first_stage, first_step = state["place"] if resumed else (0, 0)
    trainer, last_saved = Trainer(start, name), time.monotonic()
    for number, stage in list(enumerate(stages))[first_stage:]:
        is_resumed = resumed and number == first_stage
        done, optimiser = (first_step, state["optimiser"]) if is_resumed else (0, None)
        with progress(stage.name, stage.steps - done, "steps") as advance:
            for step, stepped in enumerate(trainer.fit(stage, done, optimiser), start=done + 1):
                if time.monotonic() - last_saved >= SAVE_SECONDS:
                    place = {"job": job, "place": (number, step), "optimiser": stepped.state_dict()}
                    _save(saved, trainer.weights(), place)
                    last_saved = time.monotonic()
                advance(1)
    return trainer.weights(), resumed


def _save(path: Path, weights: Weights, place: dict[str, Any]) -> None:
    packed = io.BytesIO()
    torch.save({**place, "classifier": weights.classifier, "adapter": weights.adapter}, packed)
    write_whole(path, packed.getvalue())
