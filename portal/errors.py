"""Turns errors into replies: JSON for the API, and a page elsewhere."""

from dataclasses import asdict

from flask import Flask, Response, make_response, render_template, request
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from diglot_core.index.engines.base import NoIndexError
from diglot_core.model.errors import (
    ConflictError,
    DiglotError,
    EmptyCorpusError,
    ForbiddenError,
    InputError,
    NotFoundError,
    SignInError,
    UnavailableError,
)
from diglot_core.query.tree import QuerySyntaxError
from diglot_core.store.visits import seconds_until_renewal
from portal.accounts.allowance import AllowanceError
from portal.endpoints import API_PATHS, Problem, json_reply
from portal.load.scheduler import BusyError, VisitorLeftError
from portal.load.views import current_job
from portal.localisation import translated
from portal.site import current_site

_JSON_PATHS = *API_PATHS, "/healthz"
_RETRY_SECONDS = "5"
_BUSY_RETRY_SECONDS = "30"


def install(app: Flask) -> None:
    app.register_error_handler(DiglotError, _explain)
    app.register_error_handler(
        NoIndexError, lambda error: _explain(current_site().with_cause(error))
    )
    app.register_error_handler(QuerySyntaxError, _explain_syntax)
    app.register_error_handler(HTTPException, _explain_http)
    app.register_error_handler(BusyError, _refuse)
    app.register_error_handler(AllowanceError, _refuse_until_tomorrow)
    app.register_error_handler(VisitorLeftError, _drop)


def _explain(error: DiglotError) -> Response:
    if isinstance(error, ConflictError):
        return json_reply(Problem(translated(error), **asdict(error.offer)), 409)
    if isinstance(error, SignInError | ForbiddenError):
        return _reply(401 if isinstance(error, SignInError) else 403, translated(error))
    if not isinstance(error, UnavailableError):
        return _reply(404 if isinstance(error, NotFoundError) else 400, translated(error))
    page = "empty.html" if isinstance(error, EmptyCorpusError) else "error.html"
    response = _reply(503, translated(error), page)
    if page == "empty.html" and request.endpoint == "home.page":
        response.status_code = 200  # a new, empty portal is not broken
    else:
        response.headers["Retry-After"] = _RETRY_SECONDS
    return response


def _refuse(error: BusyError) -> Response:
    response = _reply(error.status, translated(error), "busy.html")
    response.headers["Retry-After"] = _BUSY_RETRY_SECONDS
    return response


def _refuse_until_tomorrow(error: AllowanceError) -> Response:
    response = _reply(429, translated(error), "allowance.html")
    response.headers["Retry-After"] = str(seconds_until_renewal())
    return response


def _drop(_: VisitorLeftError) -> Response:
    _stop_pacing()
    return Response(status=499)  # nginx's status for a client that hung up, for the request log


def _explain_syntax(error: QuerySyntaxError) -> Response:
    _stop_pacing()
    if request.path.startswith(_JSON_PATHS):
        return json_reply(Problem(translated(error), error.position), 400)
    return make_response(
        render_template("syntax.html", error=error, problem=translated(error.problem)), 400
    )


def _explain_http(error: HTTPException) -> Response:
    if isinstance(cause := getattr(error, "original_exception", None), DiglotError):
        return _explain(cause)  # raised after the view, as by the rate limiter
    response = _reply(error.code or 500, translated(_reworded(error)))
    response.headers.extend(h for h in error.get_headers() if h[0] != "Content-Type")
    return response


def _reworded(error: HTTPException) -> DiglotError:
    """Replaces the texts of Flask and its extensions, which are in English only."""
    if isinstance(error, CSRFError):  # writing.js looks for "CSRF" in every language
        return InputError("The page's CSRF token is missing or out of date. Reload the page.")
    match error.code:
        case 404:
            return NotFoundError("Nothing is at this address. Check its spelling.")
        case 405:
            return InputError("This address does not take %(method)s.", method=request.method)
        case 413:
            return InputError("This is too large to send. Send it in parts.")
        case 429:
            return InputError("Too many attempts. Please wait a while.")
        case 500:
            return UnavailableError("Diglot itself has failed. The cause is in the server's log.")
    return InputError("The request cannot be read. Check its encoding and its syntax.")


def _reply(status: int, message: str, page: str = "error.html") -> Response:
    _stop_pacing()
    if request.path.startswith(_JSON_PATHS) and not _is_followed_link(status):
        return json_reply(Problem(message), status)
    return make_response(render_template(page, status=status, message=message), status)


def _is_followed_link(status: int) -> bool:
    """Whether a browser was refused a download. It should get a page, not JSON."""
    is_browser = "text/html" in request.accept_mimetypes.values()
    return is_browser and status in (403, 429, 503) and str(request.endpoint).endswith("export")


def _stop_pacing() -> None:
    if job := current_job():
        job.become_page()
