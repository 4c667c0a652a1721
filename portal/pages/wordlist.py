"""The substitutions of a simplified text."""

from flask import Blueprint, render_template, request

from diglot_core.simplification.cache import word_list_cache
from diglot_core.simplification.listing import WordListRequest, listing
from portal.site import current_corpus

blueprint = Blueprint("wordlist", __name__)


@blueprint.get("/wordlist")
def page() -> str:
    keeper, asked = word_list_cache(current_corpus()), WordListRequest.parse(request.args)
    found = listing(keeper, keeper.for_page(), asked)
    return render_template("wordlist.html", asked=asked, listing=found)
