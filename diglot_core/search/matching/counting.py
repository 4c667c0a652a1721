"""Counts over all the words of some pairs: the sizes that other counts are measured against."""

import numpy as np

from diglot_core.index.columns.arrays import Array, count_pairs
from diglot_core.index.columns.chunks import TokenKind, token_type
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.query.tree import Test
from diglot_core.search.matching.finders import Scan

_BATCH = 20_000


def pairs_by_word(
    scan: Scan, side: int, attribute: str, allowed: Array, only: Test | None = None
) -> Array:
    """By label of a form or lemma: how many of the allowed pairs have it, in a word that passes."""
    columns, tokens = scan.columns, f"token{side}"
    table = columns.table(f"{tokens}.{attribute}s")
    # The counts of all rows are stored, so it may be less work to subtract the other rows.
    subtracts = only is None and 2 * np.count_nonzero(allowed) > len(allowed)
    pairs, counts = np.flatnonzero(allowed != subtracts), np.zeros(len(table), np.int64)
    for start in range(0, len(pairs), _BATCH):
        scan.budget.check()
        places = columns.places_in(tokens, pairs[start : start + _BATCH])
        places = places[columns[f"{tokens}.kind"][places] >= TokenKind.FUNCTION]
        places = places[scan.walker(tokens).tester.passes(only, places)] if only else places
        labels = columns.labels(tokens, attribute, places)
        found, sums = count_pairs(labels, columns[f"{tokens}.pair"][places])
        counts[found] += sums
    if subtracts:
        stored = columns[f"{tokens}.{attribute}s.pairs"].everything()
        counts = np.bincount(table.canonical, stored, len(table)).astype(np.int64) - counts
    return counts


def spellings(columns: Snapshot, side: int, attribute: str, labels: Array) -> list[str]:
    """How to show these folded forms or lemmas: in the spelling that most tokens have."""
    tokens = f"token{side}"
    canonical = columns.table(f"{tokens}.{attribute}s").canonical
    values = np.flatnonzero(np.isin(canonical, labels))
    types = columns.rows_with(f"{tokens}.type.{attribute}", values)
    owners = canonical[columns[f"{tokens}.type.{attribute}"][types]].tolist()
    written = map(token_type, columns.table(f"type{side}").strings(types))
    uses: dict[int, dict[str, int]] = {label: {} for label in labels.tolist()}
    sizes = columns[f"{tokens}.type.size"][types].tolist()
    for label, (form, lemma, _, _), size in zip(owners, written, sizes, strict=True):
        text = lemma if attribute == "lemma" else columns.languages[side].spelling(form)
        uses[label][text] = uses[label].get(text, 0) + size
    return [max(sorted(uses[label]), key=uses[label].__getitem__) for label in labels.tolist()]


def best_labels(scores: Array, most: int) -> Array:
    """The places of the highest scores, and of all that tie with the last of them."""
    least = np.sort(scores)[-most] if len(scores) > most else -np.inf
    return np.flatnonzero(scores >= least)


def words_by_document(columns: Snapshot, side: int) -> dict[str, int]:
    return by_document(columns, np.flatnonzero(columns.paired), f"pair.words{side}")


def by_document(columns: Snapshot, pairs: Array, summed: str = "") -> dict[str, int]:
    """Counts these pairs, or sums a column over them, for each document's id."""
    weights = columns[summed][pairs] if summed else None
    sums, found = np.bincount(columns["pair.document"][pairs], weights), dict[str, int]()
    for document, count in zip(columns.table("document").all_strings, sums.tolist(), strict=False):
        found[document] = found.get(document, 0) + int(count)
    return found
