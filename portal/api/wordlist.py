"""The substitutions of a simplified text, as JSON and as a file."""

from flask import Blueprint

from corpus.exports.substitutions import Saving, export_substitutions
from corpus.exports.tables import MEDIA_TYPES
from corpus.wordlist.keeping import keeper_of
from corpus.wordlist.listing import Listing, Paging, listing
from portal.api.replies import PREFIX, Download, typed
from portal.site import current_corpus

blueprint = Blueprint("wordlist_api", __name__, url_prefix=PREFIX)


@blueprint.get("/wordlist")
@typed
def rows(asked: Paging) -> Listing:
    """In a corpus of one language: the words that were replaced, and their statistics."""
    keeper = keeper_of(current_corpus())
    return listing(keeper, keeper.at_hand(), asked)


@blueprint.get("/wordlist/export")
@typed
def export(asked: Saving) -> Download:
    """All of those rows, as CSV, TSV or XLSX."""
    keeper = keeper_of(current_corpus())
    chunks = export_substitutions(keeper, keeper.at_hand(), asked)
    return Download("wordlist", asked.format, MEDIA_TYPES[asked.format], chunks)
