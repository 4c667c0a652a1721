"""Counts over all the words of some pairs: the sizes that other counts are measured against."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from diglot_core.index.columns.arrays import Array, count_pairs, flags, narrowed
from diglot_core.index.columns.chunks import TokenKind, token_type
from diglot_core.index.columns.packing import Column, whole
from diglot_core.index.columns.reading import Columns, IntegerColumn
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.search.matching.finders import Scan
from diglot_core.system.memo import cached_per_owner

_BATCH = 20_000


def pairs_by_word(
    scan: Scan, side: int, attribute: str, allowed: Array, pos: str = ""
) -> IntegerColumn:
    """By number of a form or lemma: how many of the allowed pairs have it, as this part of speech.

    A word has a number in each segment, and its count is the sum over them.
    """
    columns, counts = scan.columns, []
    masks = columns.by_segment(allowed), columns.by_segment(columns.paired)
    for part, own, paired in zip(columns.parts, *masks, strict=True):
        scan.budget.check()
        found = _pairs_in(part, f"token{side}", attribute, own, paired)
        counts.append(_only_as(pos, found, part, f"token{side}", attribute, own) if pos else found)
    return IntegerColumn(counts, None)


def _pairs_in(part: Columns, tokens: str, attribute: str, allowed: Array, paired: Array) -> Column:
    stored = part.segments[0].arrays[f"{tokens}.{attribute}s.pairs"]
    # The counts of all pairs are stored, so it may be less work to subtract the other pairs.
    subtracts = 2 * np.count_nonzero(allowed) > np.count_nonzero(paired)
    pairs = np.flatnonzero(paired & ~allowed if subtracts else allowed)
    if not len(pairs):
        return stored if subtracts else np.zeros(len(stored), np.uint8)
    counts = np.zeros(len(stored), np.int64)
    for start in range(0, len(pairs), _BATCH):
        places = part.places_in(tokens, pairs[start : start + _BATCH])
        found, sums = _count(part, tokens, attribute, places)
        counts[found] += sums
    return narrowed(whole(stored) - counts if subtracts else counts)


def _only_as(
    pos: str, counts: Column, part: Columns, tokens: str, attribute: str, allowed: Array
) -> Column:
    """Only the words that are sometimes of another part of speech have to be counted again."""
    arrays = part.segments[0].arrays
    kinds, words = (whole(arrays[f"{tokens}.type.{name}"]) for name in ("pos", attribute))
    fits = np.isin(kinds, part.table(f"{tokens}.poss").equal(pos.lower()))
    has_other = flags(len(counts), words[~fits])
    kept = whole(counts) * ~has_other
    places = part.places_of(tokens, np.flatnonzero(fits & has_other[words]))
    places = places[allowed[part[f"{tokens}.pair"][places]]]
    found, sums = _count(part, tokens, attribute, places)
    kept[found] = sums
    return narrowed(kept)


def _count(part: Columns, tokens: str, attribute: str, places: Array) -> tuple[Array, Array]:
    places = places[part[f"{tokens}.kind"][places] >= TokenKind.FUNCTION]
    return count_pairs(part.values(tokens, attribute, places), part[f"{tokens}.pair"][places])


def spellings(columns: Snapshot, side: int, attribute: str, ids: Array) -> list[str]:
    """How to show these folded forms or lemmas: in the spelling that most tokens have."""
    tokens, table = f"token{side}", columns.table(f"token{side}.{attribute}s")
    ids, same = table.groups(ids)
    which, values = table.numbers_of(table.hashes[ids])
    types = columns.rows_with(f"{tokens}.type.{attribute}", values)
    owners = np.repeat(which, columns[f"{tokens}.type.{attribute}.size"][values])
    examples, kind = columns.table(f"type{side}").groups(types)
    owner_of = np.zeros(len(examples), np.int64)
    owner_of[kind], sizes = owners, np.bincount(kind, columns[f"{tokens}.type.size"][types])
    written = map(token_type, columns.table(f"type{side}").strings(examples))
    uses: list[dict[str, float]] = [{} for _ in ids]
    for owner, (form, lemma, _, _), size in zip(owner_of, written, sizes.tolist(), strict=True):
        text = lemma if attribute == "lemma" else columns.languages[side].spelling(form)
        uses[owner][text] = uses[owner].get(text, 0) + size
    usual = [max(sorted(own), key=own.__getitem__) for own in uses]
    return [usual[number] for number in same.tolist()]


def best_labels(scores: Array, most: int) -> Array:
    """The places of the highest scores, and of all that tie with the last of them."""
    least = np.sort(scores)[-most] if len(scores) > most else -np.inf
    return np.flatnonzero(scores >= least)


@cached_per_owner(2)
def words_by_document(columns: Snapshot, side: int) -> Mapping[str, int]:
    words = Counter[str]()
    for part, paired in zip(columns.parts, columns.by_segment(columns.paired), strict=True):
        words.update(by_document(part, np.flatnonzero(paired), f"pair.words{side}"))
    return words


def by_document(columns: Columns, pairs: Array, summed: str = "") -> dict[str, int]:
    """Counts these pairs, or sums a column over them, for each document's id."""
    weights = columns[summed][pairs] if summed else None
    sums, found = np.bincount(columns["pair.document"][pairs], weights), dict[str, int]()
    for document, count in zip(columns.table("document").all_strings, sums.tolist(), strict=False):
        found[document] = found.get(document, 0) + int(count)
    return found
