"""Addresses, for templates. A page holds a hundred, so they skip `url_for`'s routing."""

from collections.abc import Callable, Mapping
from functools import partial
from urllib.parse import urlencode

from flask import Blueprint, request, url_for

from corpus.lookup.sentences import MAX_PASTED
from portal import preferences

blueprint = Blueprint("links", __name__)


@blueprint.app_context_processor
def link_makers() -> dict[str, Callable[..., str] | int]:
    """`search_url` starts afresh. `here` changes some of this page's parameters."""
    kept = {name: value for name, value in request.args.items() if name not in preferences.NAMES}
    return {
        "search_url": partial(_url, url_for("search.page"), {}),
        # With no path, so that no mistyped address is echoed in a link.
        "here": partial(_url, "", kept),
        "max_pasted": MAX_PASTED,
    }


def _url(path: str, kept: Mapping[str, str], /, **changes: object) -> str:
    parameters = [(name, value) for name, value in {**kept, **changes}.items() if value != ""]
    return f"{path}?{urlencode(parameters)}"
