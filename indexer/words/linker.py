"""Links the tokens of analysed pairs, with either kind of aligner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from diglot_core.languages import Languages
from diglot_core.model.pairs import SIDES, Link, Pair
from indexer.encoder.encoding import Encoding
from indexer.words.aligner import Aligner, WordAligner

_WORD_WITH_MARK = 0.8
"""The least probability of a link between a word and punctuation, such as a copula and a dash."""


@dataclass(frozen=True)
class UnlinkedPair:
    pair: Pair
    encodings: tuple[Encoding, Encoding] | None = None
    """Reused from sentence alignment, if the pair went through it."""
    gold: Sequence[Link] | None = None
    """Links that people made, which are used instead of the model's."""

    @property
    def tokens(self) -> int:
        return sum(len(side.tokens) for side in self.pair.sides)


def link(batch: Sequence[UnlinkedPair], aligner: Aligner, languages: Languages) -> list[Pair]:
    """Returns the pairs with the model's raw links. A pair with an empty side is unchanged."""
    pairs = [item.pair for item in batch]
    linkable = {n: item for n, item in enumerate(batch) if all(s.tokens for s in item.pair.sides)}
    if not linkable:
        return pairs
    found = (
        _by_encoder(list(linkable.values()), aligner, languages)
        if isinstance(aligner, WordAligner)
        else aligner.link([item.pair.sides for item in linkable.values()], languages)
    )
    for (number, item), links in zip(linkable.items(), found, strict=True):
        pairs[number] = replace(item.pair, links=tuple(links if item.gold is None else item.gold))
    return pairs


def _by_encoder(
    batch: Sequence[UnlinkedPair], aligner: WordAligner, languages: Languages
) -> Iterator[list[Link]]:
    unencoded = (item.pair.sides for item in batch if not item.encodings)
    sentences = [languages[side].words(sides[side]) for sides in unencoded for side in SIDES]
    fresh = iter(aligner.encoder.encode(sentences))
    encodings = [item.encodings or (next(fresh), next(fresh)) for item in batch]
    for item, candidates in zip(batch, aligner.link(encodings), strict=True):
        left, right = (side.tokens for side in item.pair.sides)
        yield [
            Link(i, j, round(probability, 3), 0.0)
            for i, j, probability, _ in candidates
            if left[i].is_word == right[j].is_word or probability >= _WORD_WITH_MARK
        ]
