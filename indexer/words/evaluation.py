"""Scores predicted links against gold ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from diglot_core.model.pairs import Link, Tier
from indexer.words.gold import TokenPair


@dataclass(frozen=True)
class LinkAccuracy:
    """Percentages. `aer` is Och and Ney's alignment error rate."""

    aer: float
    precision: float
    recall: float
    sure_precision: float
    sure_recall: float


def evaluate(
    gold: Iterable[TokenPair], predicted: Iterable[Sequence[Link]], *, partial: bool = False
) -> LinkAccuracy:
    """Scores the links. With `partial`, only links between words that the gold labels count."""
    made = right = wanted = found = made_sure = right_sure = found_sure = 0
    for pair, links in zip(gold, predicted, strict=True):
        required, allowed = pair.links.sure, pair.links.sure | pair.links.possible
        lefts, rights = {left for left, _ in allowed}, {right for _, right in allowed}
        wanted += len(required)
        for link in links:
            if partial and not (link.left in lefts and link.right in rights):
                continue
            ends, is_sure = (link.left, link.right), link.tier == Tier.SURE
            made += 1
            right += ends in allowed
            found += ends in required
            made_sure += is_sure
            right_sure += is_sure and ends in allowed
            found_sure += is_sure and ends in required
    return LinkAccuracy(
        aer=100 - _percent(right + found, made + wanted),
        precision=_percent(right, made),
        recall=_percent(found, wanted),
        sure_precision=_percent(right_sure, made_sure),
        sure_recall=_percent(found_sure, wanted),
    )


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0
