"""The pages for a document's terms, and for its consistency report."""

from flask import Blueprint, render_template, request

from diglot_core.model.schemas import FILTERS
from diglot_core.terminology.consistency import ConsistencyRequest, check_consistency
from diglot_core.terminology.terms import MOST_TERMS, TermsRequest, list_terms
from portal.pages.concordance import filter_choices
from portal.site import current_corpus

blueprint = Blueprint("terminology", __name__)


@blueprint.get("/terms")
def terms() -> str:
    corpus, asked = current_corpus(), TermsRequest.parse(request.args)
    return render_template(
        "terms.html",
        langs=corpus.langs(),
        choices=filter_choices(),
        asked=asked,
        filters={name: getattr(asked, name) for name in FILTERS},
        found=list_terms(corpus, asked) if "side" in request.args or asked.document else None,
        most=MOST_TERMS,
    )


@blueprint.get("/consistency")
def consistency() -> str:
    corpus, report = current_corpus(), None
    langs = corpus.langs()
    if request.args.get("document"):
        report = check_consistency(corpus, ConsistencyRequest.parse(request.args))
    return render_template("consistency.html", langs=langs, choices=filter_choices(), report=report)
