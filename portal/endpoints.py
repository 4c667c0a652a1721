"""The `typed` decorator, which makes a function an API endpoint from its annotations."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, NamedTuple, get_type_hints
from urllib.parse import quote

import msgspec
import spectree
from flask import Response, request
from spectree.model_adapter import get_msgspec_model_adapter
from spectree.plugins.flask_plugin import FlaskPlugin

from diglot_core.model.errors import InputError
from diglot_core.model.validation import invalid_value
from portal.load.views import download

PREFIX = "/api/v1"
API_PATHS = "/api/", "/tmserver/"
"""What programs ask for. These get JSON errors, and take an API token."""


class Problem(msgspec.Struct, frozen=True, omit_defaults=True):
    message: str
    position: Annotated[
        int | None, msgspec.Meta(description="Of a syntax error: code points into `q`.")
    ] = None
    seen: Annotated[str, msgspec.Meta(description="In a conflict, send this to go ahead.")] = ""
    current: Annotated[list[str], msgspec.Meta(description="What is there now.")] = []
    merged: Annotated[list[str], msgspec.Meta(description="What going ahead would save.")] = []
    fields: Annotated[
        dict[str, str], msgspec.Meta(description="Values that hold both editors' work.")
    ] = {}


class Download(NamedTuple):
    name: str
    """The file's name is made from the words in this text."""
    ending: str
    media_type: str
    chunks: Iterator[bytes]


def json_reply(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, mimetype="application/json")


def _file_reply(file: Download) -> Response:
    name = quote("-".join(["diglot", *re.findall(r"\w+", file.name)])[:60])
    names = f"filename=diglot.{file.ending}; filename*=UTF-8''{name}.{file.ending}"
    headers = {"Content-Disposition": f"attachment; {names}"}
    return Response(file.chunks, headers=headers, mimetype=file.media_type)


def _parse_body(model: Any) -> object:
    if request.form:  # curl's default
        raise InputError("Send JSON, with the header Content-Type: application/json.")
    try:
        # Not strict, since a form's numbers and switches come as text.
        return msgspec.json.decode(request.get_data(), type=model, strict=False)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise invalid_value(error) from None


class _Plugin(FlaskPlugin):
    """Parses requests with msgspec directly.

    spectree's own parsing changed 8 of 16 test replies: it takes malformed JSON for `{}`, and
    refuses a form's empty `limit=`. It also reads a whole download into memory.
    """

    def validate(self, func: Any, query: Any, json: Any, *_: Any, **path: Any) -> Response:
        if json:
            path["body"] = _parse_body(json)
        reply = func(query.parse(request.args), **path) if query else func(**path)
        return _file_reply(reply) if isinstance(reply, Download) else json_reply(reply)


api = spectree.SpecTree(
    backend=_Plugin,
    model_adapter=get_msgspec_model_adapter(),
    naming_strategy=lambda model: model.__name__,
    nested_naming_strategy=lambda _parent, child: child,
    validation_error_status=400,
    mode="strict",
    annotations=False,
    title="Diglot",
)


def typed(view: Callable[..., object]) -> Callable[..., Response]:
    """Parses the URL into the view's `query` and JSON into its `body`, and encodes its result."""
    hints = get_type_hints(view)
    is_download = hints["return"] is Download
    responses = spectree.Response(
        HTTP_200=None if is_download else hints["return"],
        HTTP_400=(Problem, "The request cannot be answered as it is."),
        HTTP_429=(Problem, "Too many at once. Wait for Retry-After."),
        HTTP_503=(Problem, "The corpus is empty, busy or cannot answer now."),
    )
    endpoint = api.validate(query=hints.get("query"), json=hints.get("body"), resp=responses)(view)
    return download(endpoint) if is_download else endpoint
