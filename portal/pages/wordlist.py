"""The page that lists a simplified text's substitutions."""

from flask import Blueprint, render_template, request

from diglot_core.simplification.cache import word_list_cache
from diglot_core.simplification.listing import WordListRequest, listing
from portal.site import current_corpus

blueprint = Blueprint("wordlist", __name__)


@blueprint.get("/wordlist")
def page() -> str:
    cache, query = word_list_cache(current_corpus()), WordListRequest.parse(request.args)
    found = listing(cache, cache.for_page(), query)
    return render_template("wordlist.html", query=query, listing=found)
