"""JSON replies, and views whose types are their documentation."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, get_type_hints

import msgspec
from flask import Response, request

from corpus.shapes import Parameters

PREFIX = "/api/v1"


class Problem(msgspec.Struct, frozen=True):
    message: str


class Signature(NamedTuple):
    parameters: type[Parameters] | None
    reply: Any


def json_reply(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, mimetype="application/json")


def typed(view: Callable[..., object]) -> Callable[..., Response]:
    """Parses the URL's parameters into the view's `asked`, and encodes what it returns."""
    hints = get_type_hints(view)
    signature = Signature(hints.get("asked"), hints["return"])

    @wraps(view)
    def answer(**path: object) -> Response:
        kind = signature.parameters
        return json_reply(view(kind.parse(request.args), **path) if kind else view(**path))

    vars(answer)["signature"] = signature
    return answer
