"""The OpenAPI document, made from the routes and the types of their views."""

import re
from importlib.metadata import version
from typing import Any

import msgspec
from flask import Blueprint, current_app, request
from werkzeug.routing import Rule

from diglot_core.exports.hits import MEDIA_TYPES
from portal.accounts.access import role_for
from portal.api.replies import PREFIX, Download, Problem, Signature, typed

Json = dict[str, Any]

blueprint = Blueprint("openapi", __name__, url_prefix=PREFIX)
_VARIABLE = re.compile(r"<(?:[^:>]+:)?([^>]+)>")


@blueprint.get("/openapi.json")
@typed
def document() -> Json:
    """This document."""
    paths: dict[str, Json] = {}
    schemas: Json = {}
    for rule in current_app.url_map.iter_rules():
        if rule.rule.startswith(PREFIX):
            methods = sorted((rule.methods or set()) - {"HEAD", "OPTIONS"})
            operations = paths.setdefault(_VARIABLE.sub(r"{\1}", rule.rule), {})
            operations.update({method.lower(): _operation(rule, schemas) for method in methods})
    return {
        "openapi": "3.1.0",
        "info": {"title": "Diglot", "version": version("diglot")},
        "servers": [{"url": request.script_root or "/"}],
        "paths": paths,
        "components": {"schemas": schemas},
    }


def _operation(rule: Rule, schemas: Json) -> Json:
    view = current_app.view_functions[rule.endpoint]
    signature: Signature = vars(view)["signature"]
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in sorted(rule.arguments)
    ]
    body = signature.body and _response("Send X-CSRFToken too.", signature.body, schemas)
    return {
        **({"requestBody": body} if body else {}),
        **({"x-role": role} if (role := role_for(view)) else {}),
        "operationId": rule.endpoint.replace(".", "_"),
        "summary": view.__doc__,
        "parameters": in_path + (_in_query(signature.parameters) if signature.parameters else []),
        "responses": {
            "200": _response("The answer.", signature.reply, schemas),
            "4XX": _response("The request cannot be answered as it is.", Problem, schemas),
            "429": _response("Too many at once. Wait for Retry-After.", Problem, schemas),
            "503": _response("The corpus is empty, busy or cannot answer now.", Problem, schemas),
        },
    }


def _in_query(parameters: type) -> list[Json]:
    schema = msgspec.json.schema(parameters)["$defs"][parameters.__name__]
    return [
        {
            "name": name,
            "in": "query",
            "required": name in schema["required"],
            "description": field.pop("description", ""),
            "schema": field,
        }
        for name, field in schema["properties"].items()
    ]


def _response(description: str, body: Any, schemas: Json) -> Json:
    if body is Download:
        return {"description": description, "content": {kind: {} for kind in MEDIA_TYPES.values()}}
    place = "#/components/schemas/{name}"
    (schema,), used = msgspec.json.schema_components([body], ref_template=place)
    schemas.update(used)
    return {"description": description, "content": {"application/json": {"schema": schema}}}
