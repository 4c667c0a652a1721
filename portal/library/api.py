"""The library's own API. Each corpus has the usual one, under its name."""

from flask import Blueprint, Response, request

from diglot_core.dictionary.glosses import Glosses
from diglot_core.model.schemas import TypedQuery
from portal.endpoints import PREFIX, json_reply
from portal.library.listing import (
    LibraryQuery,
    search_all,
    suggest_all,
    visible_corpora,
)

blueprint = Blueprint("api", __name__, url_prefix=PREFIX)


@blueprint.get("/corpora")
def corpora() -> Response:
    return json_reply({"corpora": [summary for summary, _ in visible_corpora()]})


@blueprint.get("/search")
def search() -> Response:
    return json_reply({"results": search_all(LibraryQuery.parse(request.args))})


@blueprint.get("/suggestions")
def suggestions() -> Response:
    return json_reply(Glosses(suggest_all(TypedQuery.parse(request.args))))
