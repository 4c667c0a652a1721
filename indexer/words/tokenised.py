"""Links pairs that are already tokenised, for `align-words`, evaluation and training."""

from collections.abc import Iterator, Sequence
from functools import cache

from diglot_core.languages import Languages, languages
from diglot_core.model.pairs import SURE_PROBABILITY, SURE_SIMILARITY, Langs, Link, Pair
from diglot_core.model.progress import Progress, silent
from indexer.batches import ahead, by_tokens
from indexer.encoder.encoder import Words
from indexer.words.aligner import Aligner, WordAligner
from indexer.words.gold import TokenPair
from indexer.words.linker import UnlinkedPair, link
from indexer.words.refining import refine_links

_PLAINLY_ALIKE = 0.15
_WordPairs = list[tuple[Words, Words]]


def link_tokenised(
    pairs: Sequence[TokenPair],
    aligner: Aligner,
    langs: Langs | None = None,
    progress: Progress = silent,
    *,
    attach: bool = False,
) -> Iterator[Sequence[Link]]:
    """Yields the model's raw links or, with `attach`, the refined ones that a corpus stores."""
    both = languages(langs or ("und", "und"))
    with progress("Linking", len(pairs), "pairs") as advance:
        for links in _by_batch(pairs, aligner, both, attach=attach):
            yield from links
            advance(len(links))


def _by_batch(
    pairs: Sequence[TokenPair], aligner: Aligner, both: Languages, *, attach: bool
) -> Iterator[Sequence[Sequence[Link]]]:
    batches = by_tokens(pairs, lambda p: len(p.left) + len(p.right), aligner.tokens_at_once)
    if isinstance(aligner, WordAligner) and not attach:
        for words in ahead(_words(batch, aligner, both) for batch in batches):
            yield list(_model_links(words, aligner))
        return
    for analysed in ahead([_analysed(pair, both) for pair in batch] for batch in batches):
        if isinstance(aligner, WordAligner) or attach:
            linked = link([*map(UnlinkedPair, analysed)], aligner, both)
            yield [pair.links for pair in refine_links(linked, aligner, both)]
        else:
            yield aligner.link([pair.sides for pair in analysed], both)


def _analysed(pair: TokenPair, both: Languages) -> Pair:
    left, right = " ".join(pair.left), " ".join(pair.right)
    return Pair((both[0].analyse_spaced(left), both[1].analyse_spaced(right)))


def _words(batch: Sequence[TokenPair], aligner: WordAligner, both: Languages) -> _WordPairs:
    left, right = (cache(language.plain) for language in both)
    words: _WordPairs = [(tuple(map(left, p.left)), tuple(map(right, p.right))) for p in batch]
    aligner.encoder.cut([side for pair in words for side in pair])  # while the model is busy
    return words


def _model_links(words: _WordPairs, aligner: WordAligner) -> Iterator[list[Link]]:
    found = aligner.align(words)
    # Similarity only sets a confident link's tier, so embed only where the estimate is low.
    doubtful = [
        {
            each: (left[each.left], right[each.right])
            for each in links
            if each.probability >= SURE_PROBABILITY and each.likeness < _PLAINLY_ALIKE
        }
        for (left, right), links in zip(words, found, strict=True)
    ]
    embeddings = aligner.embeddings
    embeddings.begin_batch()
    embeddings.prepare(word for links in doubtful for ends in links.values() for word in ends)
    for links, unsure in zip(found, doubtful, strict=True):
        similarity = {each: embeddings.similarity(*ends) for each, ends in unsure.items()}
        yield [Link(*each[:3], similarity.get(each, SURE_SIMILARITY)) for each in links]
