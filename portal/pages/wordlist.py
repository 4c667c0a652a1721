"""The substitutions of a simplified text."""

from flask import Blueprint, render_template, request

from corpus.wordlist.keeping import keeper_of
from corpus.wordlist.listing import Paging, listing
from portal.site import current_corpus

blueprint = Blueprint("wordlist", __name__)


@blueprint.get("/wordlist")
def page() -> str:
    keeper, asked = keeper_of(current_corpus()), Paging.parse(request.args)
    found = listing(keeper, keeper.at_hand(), asked)
    return render_template("wordlist.html", asked=asked, listing=found)
