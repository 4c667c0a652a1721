"""The substitutions of a simplified text, as JSON and as a file."""

from flask import Blueprint

from diglot_core.exports.substitutions import WordListExportRequest, export_substitutions
from diglot_core.exports.tables import MEDIA_TYPES
from diglot_core.simplification.cache import word_list_cache
from diglot_core.simplification.listing import Listing, WordListRequest, listing
from portal.api.replies import PREFIX, Download, typed
from portal.site import current_corpus

blueprint = Blueprint("wordlist_api", __name__, url_prefix=PREFIX)


@blueprint.get("/wordlist")
@typed
def rows(asked: WordListRequest) -> Listing:
    """In a corpus of one language: the words that were replaced, and their statistics."""
    keeper = word_list_cache(current_corpus())
    return listing(keeper, keeper.for_page(), asked)


@blueprint.get("/wordlist/export")
@typed
def export(asked: WordListExportRequest) -> Download:
    """All of those rows, as CSV, TSV or XLSX."""
    keeper = word_list_cache(current_corpus())
    chunks = export_substitutions(keeper, keeper.for_page(), asked)
    return Download("wordlist", asked.format, MEDIA_TYPES[asked.format], chunks)
