"""API endpoints for the substitutions of a simplified text."""

from flask import Blueprint

from diglot_core.exports.substitutions import WordListExportRequest, export_substitutions
from diglot_core.exports.tables import MEDIA_TYPES
from diglot_core.simplification.cache import word_list_cache
from diglot_core.simplification.listing import Listing, WordListRequest, listing
from portal.endpoints import PREFIX, Download, typed
from portal.site import current_corpus

blueprint = Blueprint("wordlist_api", __name__, url_prefix=PREFIX)


@blueprint.get("/wordlist")
@typed
def rows(query: WordListRequest) -> Listing:
    """In a corpus of one language: the words that were replaced, and their statistics."""
    cache = word_list_cache(current_corpus())
    return listing(cache, cache.for_page(), query)


@blueprint.get("/wordlist/export")
@typed
def export(query: WordListExportRequest) -> Download:
    """All of those rows, as CSV, TSV or XLSX."""
    cache = word_list_cache(current_corpus())
    chunks = export_substitutions(cache, cache.for_page(), query)
    return Download("wordlist", query.format, MEDIA_TYPES[query.format], chunks)
