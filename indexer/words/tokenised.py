"""Links for pairs whose tokens are given, as gold sets and other aligners have them."""

from collections.abc import Iterator, Sequence

from corpus.languages import Languages, languages
from corpus.progress import Progress, silent
from corpus.types import SURE_PROBABILITY, SURE_SIMILARITY, Langs, Link, Pair
from indexer.batches import by_tokens
from indexer.words.aligner import WordAligner
from indexer.words.gold import TokenPair
from indexer.words.linker import Unlinked, link_pairs
from indexer.words.models import Aligner

_PLAINLY_ALIKE = 0.15


def link_tokenised(
    pairs: Sequence[TokenPair],
    aligner: Aligner,
    langs: Langs | None = None,
    progress: Progress = silent,
    *,
    attach: bool = False,
) -> Iterator[Sequence[Link]]:
    """The link model's own links, or with `attach` those that a corpus would store."""
    both = languages(langs or ("und", "und"))
    with progress("Linking", len(pairs), "pairs") as advance:
        for batch in by_tokens(pairs, lambda p: len(p.left) + len(p.right), aligner.tokens_at_once):
            if attach:
                unlinked = [Unlinked(_analysed(pair, both)) for pair in batch]
                yield from (pair.links for pair in link_pairs(unlinked, aligner, both))
            elif isinstance(aligner, WordAligner):
                yield from _model_links(batch, aligner, both)
            else:
                yield from aligner.link([_analysed(pair, both).sides for pair in batch], both)
            advance(len(batch))


def _analysed(pair: TokenPair, both: Languages) -> Pair:
    left, right = " ".join(pair.left), " ".join(pair.right)
    return Pair((both[0].analyse_spaced(left), both[1].analyse_spaced(right)))


def _model_links(
    batch: Sequence[TokenPair], aligner: WordAligner, both: Languages
) -> Iterator[list[Link]]:
    words = [([*map(both[0].plain, p.left)], [*map(both[1].plain, p.right)]) for p in batch]
    found = aligner.align(words)
    # Similarity only decides the tier of a confident link, and is seldom in doubt there.
    doubtful = [
        {
            link: (left[link.left], right[link.right])
            for link in links
            if link.probability >= SURE_PROBABILITY and link.likeness < _PLAINLY_ALIKE
        }
        for (left, right), links in zip(words, found, strict=True)
    ]
    meanings = aligner.meanings
    meanings.begin_batch()
    meanings.prepare(word for links in doubtful for ends in links.values() for word in ends)
    for links, unsure in zip(found, doubtful, strict=True):
        yield [
            Link(
                *link[:3], meanings.similarity(*unsure[link]) if link in unsure else SURE_SIMILARITY
            )
            for link in links
        ]
