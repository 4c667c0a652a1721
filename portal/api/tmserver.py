"""The read-only part of amaGama's tmserver protocol, which Weblate, Virtaal and Pootle speak."""

import re
from typing import Annotated

import msgspec
from flask import Blueprint, Response, request
from werkzeug.routing import BaseConverter

from diglot_core.matching.scoring import LEAST_SCORE, SentenceScorer
from diglot_core.matching.similar import USUAL_MATCHES, nearest
from diglot_core.model.errors import InputError, NotFoundError
from diglot_core.model.pairs import SIDES, Langs, primary
from diglot_core.model.schemas import MAX_CONTEXT, Parameters
from diglot_core.store.policy import read_policy
from diglot_core.system.quoting import quote
from portal.endpoints import json_reply
from portal.site import current_corpus

blueprint = Blueprint("tmserver", __name__, url_prefix="/tmserver")

_CALLBACK = re.compile(r"[A-Za-z_$][\w$.]{0,99}", re.ASCII)


class _AnyText(BaseConverter):
    """Unlike `path`, it takes line breaks, and a slash at the start."""

    regex, part_isolating = "(?s:.*)", False


blueprint.record_once(lambda state: state.app.url_map.converters.update(text=_AnyText))


class UnitRequest(Parameters, frozen=True):
    source: Annotated[str, msgspec.Meta(max_length=MAX_CONTEXT)] = ""
    min_similarity: int = LEAST_SCORE
    max_candidates: Annotated[int, msgspec.Meta(ge=0)] = USUAL_MATCHES


@blueprint.get("/languages/")
def languages() -> Response:
    codes = [tag.replace("-", "_") for tag in current_corpus().langs()]
    return _reply({"sourceLanguages": codes, "targetLanguages": codes})


@blueprint.get("/<source_code>/<target_code>/unit/<text:text>")
def unit(source_code: str, target_code: str, text: str) -> Response:
    corpus, asked = current_corpus(), UnitRequest.parse({"source": text, **request.args})
    side, target = (_side(code, corpus.langs()) for code in (source_code, target_code))
    scorer = SentenceScorer(corpus.languages()[side], asked.source)
    matches = [
        found
        for found in (nearest(corpus, side, scorer) if side != target else ())
        # These clients have no way to show a doubt.
        if found.diff.score >= asked.min_similarity and not found.is_doubtful
    ][: asked.max_candidates]
    quote(found.stored for found in matches)
    units = [
        {"source": sides[side].text, "target": sides[target].text, "quality": found.diff.score}
        for found in matches
        for sides in [found.stored.pair.sides]
    ]
    return _reply(units)


def _side(code: str, langs: Langs) -> int:
    """Clients write zh_CN or zh_Hans for zh."""
    tag = code.lower().replace("_", "-")
    fitting = [side for side in SIDES if primary(langs[side]) == primary(tag)]
    if not fitting:
        raise NotFoundError(
            "The side must be %(first)s or %(second)s.", first=langs[0], second=langs[1]
        )
    return min(fitting, key=lambda side: (langs[side] != tag, len(langs[side])))


def _reply(body: object) -> Response:
    """Pootle asks from the browser, by JSONP. That would let any site read a private corpus."""
    callback = request.args.get("jsoncallback")
    if not callback:
        return json_reply(body)
    if read_policy(current_corpus().store.database).private or not _CALLBACK.fullmatch(callback):
        raise InputError("jsoncallback takes a function's name, and only in a public corpus.")
    script = b"/**/%b(%b)" % (callback.encode(), msgspec.json.encode(body))
    return Response(script, mimetype="text/javascript")
