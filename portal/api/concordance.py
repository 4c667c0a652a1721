"""API endpoints for frequencies, collocations, comparison, reading and export."""

from flask import Blueprint

from diglot_core.concordance.books.pages import BookPage, BookRequest, open_book
from diglot_core.concordance.books.unpaired import UnpairedHits, search_unpaired
from diglot_core.concordance.collocations import Collocations, CollocationsRequest, collocations
from diglot_core.concordance.comparison import Comparison, ComparisonRequest, compare
from diglot_core.concordance.frequencies import Frequencies, frequencies
from diglot_core.concordance.reading import Reading, ReadingRequest, read
from diglot_core.concordance.word_counts import WordCounts, WordCountsRequest, word_counts
from diglot_core.exports.hits import MEDIA_TYPES, HitsExportRequest, export_hits
from diglot_core.exports.permission import check_export
from diglot_core.model.schemas import Search
from diglot_core.system.pacing import mark_costly
from portal.endpoints import PREFIX, Download, typed
from portal.site import current_corpus

blueprint = Blueprint("concordance_api", __name__, url_prefix=PREFIX)


@blueprint.get("/frequencies")
@typed
def counted(query: Search) -> Frequencies:
    """A search's pairs per million words, by genre, year, author, translator and document."""
    mark_costly()
    return frequencies(current_corpus(), query)


@blueprint.get("/collocations")
@typed
def collocated(query: CollocationsRequest) -> Collocations:
    """The words that stand near a search's matches, with their translations."""
    mark_costly()
    return collocations(current_corpus(), query)


@blueprint.get("/comparison")
@typed
def compared(query: ComparisonRequest) -> Comparison:
    """How two translators, or two documents, render a query."""
    mark_costly()
    return compare(current_corpus(), query)


@blueprint.get("/words")
@typed
def words(query: WordCountsRequest) -> WordCounts:
    """The word list of the corpus or of some documents, or their keywords."""
    mark_costly()
    return word_counts(current_corpus(), query)


@blueprint.get("/reading")
@typed
def reading(query: ReadingRequest) -> Reading:
    """A stretch of a document, in reading order."""
    return read(current_corpus(), query)


@blueprint.get("/book")
@typed
def book(query: BookRequest) -> BookPage:
    """A page of a document as the reader shows it, with its contents and footnotes."""
    return open_book(current_corpus(), query)


@blueprint.get("/notes")
@typed
def notes(query: Search) -> UnpairedHits:
    """The notes and untranslated sentences that hold a word or phrase."""
    return search_unpaired(current_corpus(), query)


@blueprint.get("/export")
@typed
def export(query: HitsExportRequest) -> Download:
    """All of a search's hits, as CSV, XLSX or TMX."""
    check_export(current_corpus(), query)
    chunks = export_hits(current_corpus(), query)
    return Download(query.q, query.format, MEDIA_TYPES[query.format], chunks)
