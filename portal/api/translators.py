"""API endpoints for translators: similar sentences, terms, and the dictionary as a file."""

from flask import Blueprint

from diglot_core.exports import tables
from diglot_core.exports.dictionary_download import DictionaryRequest, export_dictionary
from diglot_core.matching.similar import MatchesRequest, SimilarPairs, find_matches
from portal.endpoints import PREFIX, Download, typed
from portal.site import current_corpus

blueprint = Blueprint("translators_api", __name__, url_prefix=PREFIX)

_MEDIA_TYPES = {**tables.MEDIA_TYPES, "zip": "application/zip", "tbx": "application/x-tbx+xml"}


@blueprint.get("/matches")
@typed
def matches(query: MatchesRequest) -> SimilarPairs:
    """The pairs nearest to a sentence, with the differences marked, and its known terms."""
    return find_matches(current_corpus(), query)


@blueprint.get("/dictionary")
@typed
def export(query: DictionaryRequest) -> Download:
    """The dictionary as StarDict, TSV or TBX."""
    corpus = current_corpus()
    name = f"dictionary {corpus.langs()[query.source_side(corpus)]}"
    ending = "zip" if query.format == "stardict" else query.format
    return Download(name, ending, _MEDIA_TYPES[ending], export_dictionary(corpus, query))
