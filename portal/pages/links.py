"""URL builders for templates. They bypass `url_for`, which is slow for a page's many links."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from urllib.parse import urlencode

from flask import Blueprint, g, request, url_for
from werkzeug.datastructures import ImmutableMultiDict

from diglot_core.model.schemas import FILTERS, MATCH_FILTERS
from diglot_core.search.sentences import MAX_PASTED
from portal import preferences

blueprint = Blueprint("links", __name__)

_NAMING_MATCHES = "q", "mode", "side", "headword"
_NAMING_A_SEARCH = (
    *_NAMING_MATCHES,
    "translation",
    "sense",
    "change",
    "place",
    "reading",
    "once",
    *FILTERS,
    *MATCH_FILTERS,
)


@blueprint.before_app_request
def join_repeated_filters() -> None:
    """Reads document=a&document=b as document=a|b, so that links and forms carry both."""
    if repeated := [name for name in FILTERS if len(request.args.getlist(name)) > 1]:
        joined = {name: "|".join(filter(None, request.args.getlist(name))) for name in repeated}
        request.args = ImmutableMultiDict(request.args.to_dict() | joined)


@blueprint.app_context_processor
def link_makers() -> dict[str, object]:
    """Gives templates `search_url` for a new search, and `here` to vary this page's URL."""
    kept = _kept()
    searched = {name: value for name, value in kept.items() if value and name in _NAMING_A_SEARCH}
    search_url = partial(_url, url_for("search.page"), {})
    return {
        "search_url": search_url,
        # A dictionary form may also be a form of a commoner word: том, of тот.
        "entry_url": lambda lemma, side: search_url(q=lemma, side=side, headword=lemma),
        "here": here(),
        "pair_url": partial(_pair_url, url_for("reader.at_pair", pair_id="0")[:-1], kept),
        # Another view of the same search.
        "view_url": lambda endpoint, **changes: _url(url_for(endpoint), searched, **changes),
        "searched": searched,
        "search_settings": {name: kept[name] for name in ("view", *FILTERS) if kept.get(name)},
        "max_pasted": MAX_PASTED,
    }


def here() -> Callable[..., str]:
    """The path is left out, so that a mistyped address is not echoed in a link."""
    return partial(_varied, _kept())


def _kept() -> dict[str, str]:
    kept = {name: value for name, value in request.args.items() if name not in preferences.NAMES}
    return kept | ({"headword": g.headword} if "headword" in g else {})


def _varied(kept: Mapping[str, str], /, **changes: object) -> str:
    """A link that drops the cursor goes to the first page, so it drops the offset too."""
    first_page = {"start": ""} if changes.get("cursor") == "" and "start" not in changes else {}
    return _url("", kept, **changes, **first_page)


def _pair_url(path: str, kept: Mapping[str, str], pair_id: str) -> str:
    """Links to a pair in the reader, with the query so that its words are highlighted."""
    query = {name: kept[name] for name in _NAMING_MATCHES if name in kept}
    return f"{_url(path + pair_id, query).rstrip('?')}#here"


def _url(path: str, kept: Mapping[str, str], /, **changes: object) -> str:
    given = ((name, value) for name, value in {**kept, **changes}.items() if value != "")
    return f"{path}?{'&'.join([_parameter(name, str(value)) for name, value in given])}"


@lru_cache(256)
def _parameter(name: str, value: str) -> str:
    return urlencode({name: value})
