"""Limits how much of the restricted documents one visitor is shown in a day."""

from flask import Flask, Response, current_app, g, request

from diglot_core.model.errors import DiglotError
from diglot_core.system.quoting import Quotations, is_visitor, quotations
from portal.load.views import visitor_at
from portal.site import current_site

_LONGEST_PAGE = 50
_PLAIN = {"cursor": ("",), "start": ("", "0"), "sort": ("", "best", "easy")}
"""The values that a first page in the usual order has."""


class AllowanceError(DiglotError):
    """A visitor has been shown all that a day allows."""


def install(app: Flask) -> None:
    """Install it after all else, so that a refusal gets the same headers as any reply."""
    app.before_request(_start)
    app.after_request(_settle)
    app.teardown_request(_stop)
    app.jinja_env.globals["is_visitor"] = is_visitor


def _start() -> None:
    quotations.set(None if g.get("has_full_access") else Quotations())


def _stop(_: object) -> None:
    quotations.set(None)


def _settle(response: Response) -> Response:
    shown = quotations.get()
    if not shown or not shown.documents or response.status_code >= 400:
        return response
    visitor, is_lookup = visitor_at(request.remote_addr or ""), not shown.in_bulk and _is_plain()
    if current_site().visits.admit(visitor, shown.documents, is_lookup=is_lookup):
        return response
    response.close()
    refusal = AllowanceError(
        "This would show more of the texts than visitors from one network get in a day. Ask for "
        "fewer examples, sign in, or come back tomorrow."
    )
    return current_app.make_response(current_app.handle_user_exception(refusal))


def _is_plain() -> bool:
    limit = request.args.get("limit", type=float) or 0
    is_first = all(request.args.get(name, "") in values for name, values in _PLAIN.items())
    return is_first and limit <= _LONGEST_PAGE
