"""The home page, and the page of starred words."""

from flask import Blueprint, render_template

from diglot_core.concordance.overview import overview
from portal.pages.passages import example
from portal.preferences import current_preferences
from portal.site import current_corpus

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def page() -> str:
    held, preferences = overview(current_corpus()), current_preferences()
    examples = [example(hit, preferences) for hit in held.examples]
    return render_template("home.html", overview=held, examples=examples)


@blueprint.get("/starred")
def starred() -> str:
    return render_template("starred.html")  # the browser keeps the words, and fills them in
