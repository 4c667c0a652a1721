"""API endpoints for translators: similar sentences, terms, and the dictionary as a file."""

from flask import Blueprint

from diglot_core.matching.similar import MatchesRequest, SimilarPairs, find_matches
from portal.endpoints import PREFIX, typed
from portal.site import current_corpus

blueprint = Blueprint("translators_api", __name__, url_prefix=PREFIX)


@blueprint.get("/matches")
@typed
def matches(query: MatchesRequest) -> SimilarPairs:
    """The pairs nearest to a sentence, with the differences marked, and its known terms."""
    return find_matches(current_corpus(), query)
