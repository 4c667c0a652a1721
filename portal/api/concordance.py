"""The translator's views as JSON, and a whole result as a file."""

from flask import Blueprint

from corpus.concordance.collocations import Collocating, Collocations, collocations
from corpus.concordance.comparison import Comparing, Comparison, compare
from corpus.concordance.frequencies import Frequencies, frequencies
from corpus.concordance.reading import Opening, Reading, read
from corpus.exports.hits import MEDIA_TYPES, Exporting, export_hits
from corpus.pacing import mark_costly
from corpus.shapes import Search
from portal.api.replies import PREFIX, Download, typed
from portal.site import current_corpus

blueprint = Blueprint("concordance_api", __name__, url_prefix=PREFIX)


@blueprint.get("/frequencies")
@typed
def counted(asked: Search) -> Frequencies:
    """A search's pairs per million words, by genre, year, author, translator and document."""
    mark_costly()
    return frequencies(current_corpus(), asked)


@blueprint.get("/collocations")
@typed
def collocated(asked: Collocating) -> Collocations:
    """The words that stand near a search's matches, with their translations."""
    mark_costly()
    return collocations(current_corpus(), asked)


@blueprint.get("/comparison")
@typed
def compared(asked: Comparing) -> Comparison:
    """How two translators, or two documents, render a query."""
    mark_costly()
    return compare(current_corpus(), asked)


@blueprint.get("/reading")
@typed
def reading(asked: Opening) -> Reading:
    """A stretch of a document, in reading order."""
    return read(current_corpus(), asked)


@blueprint.get("/export")
@typed
def export(asked: Exporting) -> Download:
    """All of a search's hits, as CSV, XLSX or TMX."""
    chunks = export_hits(current_corpus(), asked)
    return Download(asked.q, asked.format, MEDIA_TYPES[asked.format], chunks)
