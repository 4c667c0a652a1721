"""The page for a pasted text, where each word links to a lookup in its context."""

from flask import Blueprint, render_template, request

from diglot_core.search.sentences import PastedText, split_pasted
from portal.site import current_corpus

blueprint = Blueprint("sentence", __name__)


@blueprint.get("/sentence")
def page() -> str:
    corpus = current_corpus()
    corpus.langs()
    is_given = request.args.get("q", "").strip()
    pasted = split_pasted(corpus, PastedText.parse(request.args)) if is_given else None
    return render_template("sentence.html", pasted=pasted)
