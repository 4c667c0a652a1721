"""The reader: a document beside its translation. /pair/ID is a pair's permanent URL."""

from flask import Blueprint, render_template, request

from diglot_core.concordance.reading import ReadingRequest, read
from diglot_core.languages.chinese.typed_pinyin import has_pinyin
from diglot_core.model.schemas import Search
from portal.pages.passages import example
from portal.preferences import current_preferences
from portal.site import current_corpus

blueprint = Blueprint("reader", __name__)


@blueprint.get("/read/<document_id>")
@blueprint.get("/pair/<pair_id>", endpoint="at_pair")
def page(document_id: str = "", pair_id: str = "") -> str:
    start = request.args.get("start") if document_id else None
    place = {"document": document_id, "start": start, "pair": pair_id}
    corpus, preferences = current_corpus(), current_preferences()
    opening = ReadingRequest.parse({**place, "pinyin": preferences.pinyin, "stress": True})
    marking = Search.parse(request.args) if request.args.get("q") else None
    reading = read(corpus, opening, marking)
    return render_template(
        "reader.html",
        opening=opening,
        reading=reading,
        examples=[example(hit, preferences, trim=False) for hit in reading.pairs],
        has_pinyin=any(map(has_pinyin, corpus.languages())),
    )
