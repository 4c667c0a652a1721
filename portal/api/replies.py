"""JSON replies, and views whose types are their documentation."""

import re
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Annotated, Any, NamedTuple, get_type_hints
from urllib.parse import quote

import msgspec
from flask import Response, request

from diglot_core.model.errors import InputError
from diglot_core.model.schemas import Parameters
from portal.load.views import download

PREFIX = "/api/v1"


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
    """Any text. Only its letters and digits are used."""
    ending: str
    media_type: str
    chunks: Iterator[bytes]


class Signature(NamedTuple):
    parameters: type[Parameters] | None
    reply: Any
    body: Any


def json_reply(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, mimetype="application/json")


def file_reply(file: Download) -> Response:
    name = quote("-".join(["diglot", *re.findall(r"\w+", file.name)])[:60])
    names = f"filename=diglot.{file.ending}; filename*=UTF-8''{name}.{file.ending}"
    headers = {"Content-Disposition": f"attachment; {names}"}
    return Response(file.chunks, headers=headers, mimetype=file.media_type)


def _sent(shape: Any) -> object:
    if request.form:  # curl's default
        raise InputError("Send JSON, with the header Content-Type: application/json.")
    try:
        # Not strictly, since a form's numbers and switches come as text.
        return msgspec.json.decode(request.get_data(), type=shape, strict=False)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"The request's JSON cannot be used. {error}.") from None


def typed(view: Callable[..., object]) -> Callable[..., Response]:
    """Parses the URL's parameters into the view's `asked` and the body into its `sent`."""
    hints = get_type_hints(view)
    signature = Signature(hints.get("asked"), hints["return"], hints.get("sent"))

    @wraps(view)
    def answer(**path: object) -> Response:
        kind = signature.parameters
        if signature.body:
            path["sent"] = _sent(signature.body)
        body = view(kind.parse(request.args), **path) if kind else view(**path)
        return file_reply(body) if isinstance(body, Download) else json_reply(body)

    vars(answer)["signature"] = signature
    return download(answer) if signature.reply is Download else answer
