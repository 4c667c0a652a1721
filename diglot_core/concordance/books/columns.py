"""Sets other translations beside a page of a book, in rows that start and end together."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from diglot_core.corpus import Corpus
from diglot_core.model.pairs import StoredPair
from diglot_core.system.quoting import is_restricted
from diglot_core.works.alignment import Alignment, pairs_near
from diglot_core.works.copies import OtherTranslation, works_of

MOST_BESIDE = 3
_WIDEST_GAP = 20
"""The longest run of pairs that is shown though only the other document has it."""


class TranslationColumn(NamedTuple):
    side: int
    pairs: list[StoredPair]
    partners: dict[str, list[int]]
    """By the id of each pair of the page: the positions of those that have its original."""


def translations_of(corpus: Corpus, page: Sequence[StoredPair]) -> list[OtherTranslation]:
    """Those of this page that the reader may read. All have the original on one side."""
    if not page:
        return []
    known = works_of(corpus.store).others(page[0].document.id, page[0].position, page[-1].position)
    others = [each for each in known if not is_restricted(each.document)]
    return [each for each in others if each.side == others[0].side]


def chosen_beside(others: Sequence[OtherTranslation], asked: str) -> list[OtherTranslation]:
    """`asked` has ids, with | between them. If it is empty, the first few are chosen."""
    ids = asked.split("|")[:MOST_BESIDE]
    return [each for each in others if not asked or each.document.id in ids][:MOST_BESIDE]


def column_of(
    corpus: Corpus, page: Sequence[StoredPair], other: OtherTranslation
) -> TranslationColumn:
    """`page` has hidden pairs too, since they help to place their neighbours."""
    store, (document, side, _) = corpus.store, other
    places = works_of(store).places(page[0].document.id, document.id)
    near = pairs_near(store, document, places, (each.position for each in page), _WIDEST_GAP)
    alignment = Alignment(page, near, side, corpus.languages()[side])
    partners = {each.id: alignment.partners(each.position) for each in page}
    return TranslationColumn(side, near, partners)


def in_rows(
    ids: Sequence[str], columns: Sequence[TranslationColumn]
) -> Iterator[tuple[list[str], list[list[StoredPair]]]]:
    """Cuts the page's pairs wherever every translator has a cut. Gives each row's cells too."""
    joined = set[int]()
    for column in columns:
        firsts: dict[int, int] = {}
        for number, pair_id in enumerate(ids):
            for at in column.partners[pair_id]:
                joined.update(range(firsts.setdefault(at, number) + 1, number + 1))
    starts = [number for number in range(len(ids)) if number not in joined]
    rows = [list(ids[a:b]) for a, b in pairwise([*starts, len(ids)])]
    cells = [_cells(rows, column) for column in columns]
    return ((row, [each[number] for each in cells]) for number, row in enumerate(rows))


def _cells(rows: Sequence[Sequence[str]], column: TranslationColumn) -> list[list[StoredPair]]:
    """A pair that matches nothing stays with the one before it, unless it is of the next page."""
    row_of = {at: n for n, row in enumerate(rows) for key in row for at in column.partners[key]}
    left_out = {at for own in column.partners.values() for at in own} - row_of.keys()
    cells: list[list[StoredPair]] = [[] for _ in rows]
    row, last, previous = None, max(row_of, default=-1), -1
    for stored in column.pairs:
        row = row_of.get(stored.position, row if stored.position == previous + 1 else None)
        previous = stored.position
        if stored.position > last and stored.pair.sides[column.side].text:
            break
        if row is not None and stored.position not in left_out:
            cells[row].append(stored)
    return cells
