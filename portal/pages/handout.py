"""A handout of ticked examples, to print or as DOCX. Its URL holds it all, so it can be shared."""

from functools import partial
from typing import Annotated, Literal

from flask import Blueprint, Response, g, get_template_attribute, render_template, request
from msgspec import Meta

from diglot_core.exports.excerpts import MAX_EXCERPTS, code_of, load_excerpts
from diglot_core.languages.chinese.typed_pinyin import has_pinyin
from diglot_core.model.schemas import Hit, Parameters, Search
from diglot_core.system.pacing import mark_costly
from portal.pages.handout_docx import MEDIA_TYPE, handout_docx
from portal.pages.handout_layout import Handout, Task, lay_out_exercise
from portal.preferences import current_preferences
from portal.site import current_corpus

blueprint = Blueprint("handout", __name__)


class HandoutRequest(Parameters, frozen=True):
    title: Annotated[str, Meta(max_length=100)] = ""
    task: Task = "blank"
    key: bool = True
    format: Literal["html", "docx"] = "html"


@blueprint.get("/handout")
def page() -> str | Response:
    corpus, preferences = current_corpus(), current_preferences()
    asked, langs = HandoutRequest.parse(request.args), corpus.langs()
    codes = list(dict.fromkeys(request.args.getlist("e")))
    aids = Search("", pinyin=preferences.pinyin, stress=preferences.stress)
    hits = load_excerpts(corpus, codes, aids)
    wording = partial(get_template_attribute, "parts/handout.html")
    handout = Handout(
        asked.title.strip(),
        wording("instruction")(asked.task).unescape(),
        {code: lay_out_exercise(hit, asked.task, langs, preferences) for code, hit in hits.items()},
        wording("key_heading")().unescape() if asked.key and asked.task != "both" else "",
    )
    if asked.format == "docx" and hits:
        mark_costly()
        headers = {"Content-Disposition": "attachment; filename=diglot-handout.docx"}
        return Response(handout_docx(handout), headers=headers, mimetype=MEDIA_TYPE)
    return render_template(
        "handout.html",
        asked=asked,
        handout=handout,
        langs=langs,
        has_pinyin=any(map(has_pinyin, corpus.languages())),
        missing=[code for code in codes if code not in hits],
    )


@blueprint.app_template_global()
def excerpt_code(hit: Hit) -> str:
    if "langs" not in g:  # a page asks for each example
        g.langs = current_corpus().langs()
    return code_of(hit, g.langs.index(hit.match.lang))


@blueprint.app_template_global()
def max_excerpts() -> int:
    return MAX_EXCERPTS
