"""Counts substitutions with the statistical aligner, to compare with the corpus's own."""

from msgspec.structs import replace

from diglot_core.model.pairs import StoredPair
from diglot_core.model.progress import Progress
from diglot_core.simplification.cache import WordListCache
from diglot_core.simplification.counting import SubstitutionCounter
from indexer.words.roles import assign_roles
from indexer.words.statistical import StatisticalAligner

_PAIRS_AT_ONCE = 50_000


def take_second_opinion(cache: WordListCache, progress: Progress) -> None:
    """Saves eflomal's word list, unless it is up to date. The stored links are not changed."""
    state, last = cache.state(), cache.statistical_list()
    if last and last.state == state:
        return
    aligner, languages = StatisticalAligner("statistical-lemmas"), cache.corpus.languages()
    counting = SubstitutionCounter(languages, cache.original)

    def count(batch: list[StoredPair]) -> None:
        found = aligner.link([stored.pair.sides for stored in batch], languages)
        for stored, links in zip(batch, found, strict=True):
            roles = assign_roles(stored.pair.sides, links)
            counting.add(stored.id, replace(stored.pair, links=tuple(roles)))

    batch: list[StoredPair] = []
    for stored in cache.pairs("Linking with eflomal", progress):
        batch.append(stored)
        # Half is held back, since eflomal could learn little from a small last batch.
        if len(batch) == 2 * _PAIRS_AT_ONCE:
            count(batch[:_PAIRS_AT_ONCE])
            del batch[:_PAIRS_AT_ONCE]
    if batch:
        count(batch)
    cache.save_statistical_list(counting.word_list(state))
