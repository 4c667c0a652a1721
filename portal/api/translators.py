"""API endpoints for translators: similar sentences, terms, and the dictionary as a file."""

from flask import Blueprint

from diglot_core.exports import tables
from diglot_core.exports.dictionary_download import DictionaryRequest, export_dictionary
from diglot_core.exports.terms import TermsExportRequest, export_terms
from diglot_core.matching.similar import MatchesRequest, SimilarPairs, find_matches
from diglot_core.terminology.consistency import (
    ConsistencyReport,
    ConsistencyRequest,
    check_consistency,
)
from diglot_core.terminology.terms import TermList, TermsRequest, list_terms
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


@blueprint.get("/terms")
@typed
def terms(query: TermsRequest) -> TermList:
    """The terms of some documents, ranked against the rest of the corpus."""
    return list_terms(current_corpus(), query)


@blueprint.get("/terms/export")
@typed
def terms_export(query: TermsExportRequest) -> Download:
    """The same terms as TBX, XLSX or CSV."""
    chunks = export_terms(current_corpus(), query)
    return Download("terms", query.format, _MEDIA_TYPES[query.format], chunks)


@blueprint.get("/consistency")
@typed
def consistency(query: ConsistencyRequest) -> ConsistencyReport:
    """The terms and names that a document translates in more than one way."""
    return check_consistency(current_corpus(), query)
