"""The library's own pages: its corpora, a search of them all, and making a new one."""

from flask import Blueprint, Response, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from diglot_core.model.errors import InputError, NotFoundError, SignInError
from diglot_core.model.roles import AccountRole
from diglot_core.store.policy import read_policy
from portal.accounts.access import current_account, needs, signed_in
from portal.accounts.cookies import current_policy
from portal.endpoints import API_PATHS, Problem, json_reply
from portal.library.listing import LibraryQuery, search_all, visible_corpora
from portal.library.sites import current_library
from portal.localisation import translated

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def page() -> str:
    return render_template("library/home.html", corpora=[each for each, _ in visible_corpora()])


@blueprint.get("/search")
def search() -> ResponseReturnValue:
    if not request.args.get("q", "").strip():
        return redirect(url_for("home.page"))
    query = LibraryQuery.parse(request.args)
    return render_template("library/search.html", query=query, results=search_all(query))


@blueprint.route("/new", methods=["GET", "POST"])
@needs(AccountRole.ADMIN)
def new() -> ResponseReturnValue:
    problem, name = "", request.form.get("name", "").strip().lower()
    if request.method == "POST":
        try:
            library, title = current_library().library, request.form.get("title", "")
            library.create(name, title, signed_in().name, private="private" in request.form)
            return redirect(f"{request.script_root}/{name}/edit/add", 303)
        except InputError as error:
            problem = translated(error)
    return render_template("library/new.html", problem=problem), 400 if problem else 200


@blueprint.get("/healthz")
def health() -> Response:
    """Answers 503 if the accounts cannot be read. Each corpus has a check of its own."""
    read_policy(current_library().corpus.store.database)
    response = json_reply({"status": "ok"})
    response.cache_control.no_store = True
    return response


@blueprint.app_errorhandler(404)
def missing(_: object) -> Response:
    """The address may be a private corpus's, so whoever is not signed in is asked to."""
    may_sign_in = bool(current_policy().secret) and not current_account()
    within = "/" + request.path[1:].partition("/")[2]
    error = NotFoundError("Nothing is at this address. Check its spelling.")
    if not (within.startswith(API_PATHS) or request.path.startswith(API_PATHS)):
        shown = render_template(
            "library/missing.html", message=translated(error), may_sign_in=may_sign_in
        )
        return make_response(shown, 404)
    if not may_sign_in or request.path.startswith(API_PATHS):
        return json_reply(Problem(translated(error)), 404)
    unknown = SignInError(
        "No public corpus is at this address. A private one needs a sign-in or an API token."
    )
    response = json_reply(Problem(translated(unknown)), 401)
    if within.startswith("/tmserver/"):
        response.headers["WWW-Authenticate"] = 'Basic realm="Diglot"'
    return response
