"""Serves spectree's OpenAPI document, with what spectree cannot know added."""

from copy import deepcopy
from importlib.metadata import version
from typing import Any, get_type_hints

from flask import Blueprint, request

from diglot_core.exports.hits import MEDIA_TYPES
from portal.accounts.access import role_for
from portal.endpoints import PREFIX, Download, api, typed

# spectree leaves out of its document any blueprint that is named "openapi".
blueprint = Blueprint("spec", __name__, url_prefix=PREFIX)


@blueprint.get("/openapi.json")
@typed
def document() -> dict[str, Any]:
    """This document."""
    spec: dict[str, Any] = deepcopy(api.spec) | {"servers": [{"url": request.script_root or "/"}]}
    spec["info"]["version"] = version("diglot")
    for rule in api.backend.find_routes():
        path, _ = api.backend.parse_path(rule, None)
        for method, view in api.backend.parse_func(rule):
            if operation := spec["paths"].get(path, {}).get(method.lower()):
                operation["operationId"] = rule.endpoint.replace(".", "_")
                responses = operation["responses"]
                responses["4XX"] = responses.pop("400")
                if body := operation.get("requestBody"):
                    body["description"] = "Send X-CSRFToken too."
                if role := role_for(view):
                    operation["x-role"] = role
                if get_type_hints(view)["return"] is Download:
                    responses["200"]["content"] = {kind: {} for kind in MEDIA_TYPES.values()}
    return spec
