"""The page of tools for translators, with API tokens, and the search description for browsers."""

from flask import Blueprint, Response, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from diglot_core.model.roles import AccountRole
from portal.accounts.access import current_accounts, needs, signed_in
from portal.pages.concordance import filter_choices
from portal.site import current_corpus

blueprint = Blueprint("tools", __name__)


@blueprint.get("/tools")
def page(token: str = "") -> str:
    langs = current_corpus().langs()
    return render_template("tools.html", langs=langs, choices=filter_choices(), token=token)


@blueprint.post("/tools")
@needs(AccountRole.READER)
def change_token() -> ResponseReturnValue:
    accounts, name = current_accounts(), signed_in().name
    if "revoke" in request.form:
        accounts.revoke_token(name)
        return redirect(url_for("tools.page", _anchor="token"), 303)
    current_corpus().langs()  # an empty corpus has no page to show the token on
    response = make_response(page(accounts.new_token(name)))
    response.cache_control.no_store = True
    return response


@blueprint.get("/opensearch.xml")
def search_description() -> Response:
    description = render_template("opensearch.xml")
    return Response(description, mimetype="application/opensearchdescription+xml")
