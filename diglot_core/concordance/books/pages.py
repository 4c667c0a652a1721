"""A page of a book: its pairs with their layout, its footnotes, and the book's contents."""

from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.concordance.books.columns import chosen_beside, column_of, in_rows, translations_of
from diglot_core.concordance.books.headings import Chapter
from diglot_core.concordance.books.notes import FoundNote
from diglot_core.concordance.books.outline import Outline, outline_of
from diglot_core.concordance.reading import ReadingRequest, hit_maker, place_of
from diglot_core.corpus import Corpus
from diglot_core.model.layout import PLAIN, PairKind
from diglot_core.model.pairs import SIDES, Document, Span, StoredPair
from diglot_core.model.schemas import Hit, Search, Short
from diglot_core.system.quoting import check_readable


class BookRequest(ReadingRequest, frozen=True):
    page: Annotated[int, Meta(ge=0, description="Or the page of `document`, from 1.")] = 0
    beside: Annotated[
        Short,
        Meta(description="Other translations' ids, with | between, or none. By default the first."),
    ] = ""


class BookPair(Struct, frozen=True):
    hit: Hit
    kind: PairKind
    level: Annotated[int, Meta(description="Of a heading, from 1.")]
    lines: Annotated[
        list[list[int]], Meta(description="On each side, where paragraphs or verse lines start.")
    ]
    starts_stanza: bool
    words: Annotated[list[list[Span]], Meta(description="On each side.")]


class Footnote(Struct, frozen=True):
    note: FoundNote
    sentences: list[BookPair]


class ParallelRow(Struct, frozen=True):
    """The shortest stretch at whose ends every translator has a cut."""

    pairs: Annotated[list[str], Meta(description="The ids of the page's own pairs in it.")]
    cells: Annotated[list[list[BookPair]], Meta(description="For each document of `beside`.")]


class BookPage(Struct, frozen=True):
    document: Document
    page: int
    pages: int
    start: Annotated[int, Meta(description="The first place on this page.")]
    previous: Annotated[int | None, Meta(description="The `start` of the page before.")]
    next: int | None
    contents: list[Chapter]
    pairs: list[BookPair]
    footnotes: Annotated[list[Footnote], Meta(description="Those whose marks are on this page.")]
    translations: Annotated[list[Document], Meta(description="Other ones of this page.")]
    beside: Annotated[list[Document], Meta(description="Those of them that `rows` has.")]
    original_side: Annotated[int | None, Meta(description="0 or 1, if there are translations.")]
    rows: list[ParallelRow]


def open_book(corpus: Corpus, request: BookRequest, marking: Search | None = None) -> BookPage:
    """Gives the page that holds a pair or a place. `marking` highlights the opened pair."""
    store, (document, position) = corpus.store, place_of(corpus, request)
    check_readable(document)
    outline, make_hit = outline_of(store, document), hit_maker(corpus, request, marking)
    starts = outline.page_starts
    number = min(request.page, len(starts)) or outline.page_of(
        outline.positions.get(request.pair, position)
    )
    start, stop = starts[number - 1], starts[number] if number < len(starts) else None

    def shown(stored: StoredPair) -> BookPair:
        return _book_pair(stored, make_hit(stored, stored.id == request.pair), outline)

    page = list(store.pairs_of(document, start, stop or document.pairs + document.unpaired))
    stretch = {stored.id: stored for stored in page if _is_running(stored, outline)}
    footnotes = []
    for note in outline.notes:
        if note.pair in stretch:
            sentences = (each for each in store.pairs(note.sentences) if not each.pair.is_hidden)
            footnotes.append(Footnote(note, list(map(shown, sentences))))
    others = translations_of(corpus, page)
    beside = chosen_beside(others, request.beside) if stretch else []
    columns = [column_of(corpus, page, each) for each in beside]
    outlines = [outline_of(store, each.document) for each in beside]

    def cell(number: int, pairs: list[StoredPair]) -> list[BookPair]:
        marked = columns[number].partners.get(request.pair, ())
        return [
            _book_pair(stored, make_hit(stored, stored.position in marked), outlines[number])
            for stored in pairs
            if _is_running(stored, outlines[number])
        ]

    rows = in_rows(list(stretch), columns) if columns else ()
    return BookPage(
        document,
        number,
        len(starts),
        start,
        starts[number - 2] if number > 1 else None,
        stop,
        list(outline.contents),
        list(map(shown, stretch.values())),
        footnotes,
        [each.document for each in others],
        [each.document for each in beside],
        others[0].side if others else None,
        [ParallelRow(ids, [cell(*each) for each in enumerate(cells)]) for ids, cells in rows],
    )


def _is_running(stored: StoredPair, outline: Outline) -> bool:
    """Whether it is in the running text, and so neither hidden nor in a footnote."""
    return not stored.pair.is_hidden and stored.id not in outline.positions


def _book_pair(stored: StoredPair, hit: Hit, outline: Outline) -> BookPair:
    pair, layout = stored.pair, stored.pair.layout or PLAIN
    return BookPair(
        hit,
        outline.kinds.get(stored.id, layout.kind),
        outline.levels.get(stored.id, 0),
        [[0] * pair.starts_paragraph + [*layout.lines[side]] for side in SIDES],
        layout.starts_stanza,
        [[(t.start, t.end) for t in side.tokens if t.is_word] for side in pair.sides],
    )
