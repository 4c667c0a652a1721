"""Finds the documents that share an original, and stores where their pairs correspond.

A sample of each document's shingles picks the candidates, and their whole texts then decide. Each
decision is about two documents alone, so the order of adding does not matter.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from diglot_core.languages import Languages, languages
from diglot_core.model.pairs import SIDES
from diglot_core.model.progress import Progress, silent
from diglot_core.store import Database, Store, shared_originals
from diglot_core.store.pair_texts import all_texts
from diglot_core.store.shared_originals import SampledImport, SharedOriginal, packed_places
from diglot_core.works.shingles import (
    SAMPLED_ONE_IN,
    Shingles,
    most_in_common,
    places_in,
    sample,
    share_in,
    shingles,
    size_from,
)

_LEAST_SHARE = 0.5
"""The part of one document's original that another must have, to be shown beside it."""
_LEAST_COMMON, _LEAST_COMMON_SHARE = 3, 0.2
"""Of their samples, for two documents to be compared in full."""
_ALIKE_BY_CHANCE = 0.15
"""Independent translations share less of their wording than this."""
_MOST_HOLDERS = 100
"""Of one sampled hash. A notice that every document has must not make them all candidates."""
_MOST_COMPARED = 2_000_000
"""Shingles of one text. Longer ones are thinned, to bound the memory."""
_BATCH_SIZE = 100


def find_works(store: Store, progress: Progress = silent, *, wait: bool = True) -> None:
    """Catches up with the documents that were added, removed or given another translator."""
    database = store.database
    if not any(shared_originals.backlog(database)):
        return
    with database.lock("works", wait=wait):
        new, stale = shared_originals.backlog(database)
        shared_originals.forget(database, stale)
        if not (langs := store.langs()):
            return
        with progress("Comparing texts", sum(each.size for each in new), "pairs") as advance:
            for start in range(0, len(new), _BATCH_SIZE):
                batch = new[start : start + _BATCH_SIZE]
                _add(database, languages(langs), batch)
                advance(sum(each.size for each in batch))


def _add(database: Database, both: Languages, batch: Sequence[SampledImport]) -> None:
    samples = {each.id: _samples(database, both, each) for each in batch}
    holders = shared_originals.holders(database, {h for s in samples.values() for h in s[0] + s[1]})
    known: dict[int, SampledImport] = {}
    new_holders: list[tuple[int, int]] = []
    found: list[SharedOriginal] = []
    for new in batch:
        left, right = samples[new.id]
        own = known[new.id] = new._replace(shingles0=size_from(left), shingles1=size_from(right))
        common = [Counter(i for h in hashes for i in holders[h]) for hashes in (left, right)]
        near = {i for counts in common for i, count in counts.items() if count >= _LEAST_COMMON}
        known |= shared_originals.sampled(database, near - known.keys())
        for other in map(known.__getitem__, sorted(near)):
            sides = _likely_sides(own, other, [counts[other.id] for counts in common])
            found += _compare(database, both, own, other, sides)
        for each in left + right:
            if len(holders[each]) < _MOST_HOLDERS:
                holders[each].append(own.id)
                new_holders.append((each, own.id))
    shared_originals.save(database, [known[each.id] for each in batch], new_holders, found)


def _samples(database: Database, both: Languages, one: SampledImport) -> list[list[int]]:
    """The lowest bit of each hash is set to its side."""
    found: list[list[Shingles]] = [[], []]
    for batch in all_texts(database, one.id, one.size):
        for side in SIDES:
            texts = _side([batch], side, only_paired=True)
            found[side].append(shingles(texts, both[side], SAMPLED_ONE_IN))
    return [sorted({h & ~1 | side for h in sample(found[side])}) for side in SIDES]


def _likely_sides(one: SampledImport, other: SampledImport, common: Sequence[int]) -> list[int]:
    """The sides that may hold a shared original. There are none for copies of one translation."""
    shares = [common[s] / most_in_common(one.shingles(s), other.shingles(s)) for s in SIDES]
    if _is_one_translation(one, other, shares):
        return []
    return [s for s in SIDES if common[s] >= _LEAST_COMMON and shares[s] >= _LEAST_COMMON_SHARE]


def _is_one_translation(one: SampledImport, other: SampledImport, shares: Sequence[float]) -> bool:
    """Two files of one translation differ about as little on one side as on the other."""
    translation, original = sorted(min(share, 1) for share in shares)
    return (
        one.translator.casefold() == other.translator.casefold()
        and translation >= _ALIKE_BY_CHANCE
        and 1 - translation <= 2 * (1 - original) + 0.1
    )


def _compare(
    database: Database, both: Languages, one: SampledImport, other: SampledImport, sides: list[int]
) -> list[SharedOriginal]:
    """The original is on the side that is more alike, if they share one."""

    def read(side: int, *, only_paired: bool) -> Iterator[Shingles]:
        longest = max(one.shingles(side), other.shingles(side))
        for each in one, other:
            texts = _side(all_texts(database, each.id, each.size), side, only_paired=only_paired)
            yield shingles(texts, both[side], longest // _MOST_COMPARED + 1)

    measures = {}
    for side in sides:
        here, there = read(side, only_paired=True)  # as in frequencies
        measures[side] = (share_in(here, there), here.length), (share_in(there, here), there.length)
    shares = [max(measures[side])[0] / 100 if side in sides else 0 for side in SIDES]
    if max(shares) < _LEAST_SHARE or _is_one_translation(one, other, shares):
        return []
    side = shares.index(max(shares))
    here, there = read(side, only_paired=False)  # one translator may have what the other left out
    places = places_in(here, there, one.size), places_in(there, here, other.size)
    return [
        SharedOriginal(one.id, other.id, side, *measures[side][0], *packed_places(places[0])),
        SharedOriginal(other.id, one.id, side, *measures[side][1], *packed_places(places[1])),
    ]


def _side(
    batches: Iterable[Sequence[tuple[int, tuple[str, str]]]], side: int, *, only_paired: bool
) -> Iterator[list[tuple[int, str]]]:
    for batch in batches:
        yield [(at, texts[side]) for at, texts in batch if all(texts) or not only_paired]
