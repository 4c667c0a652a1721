"""The reader: a book beside its translation. /pair/ID is a pair's permanent URL."""

from functools import partial

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from diglot_core.concordance.books.pages import BookRequest, open_book
from diglot_core.concordance.books.unpaired import any_unpaired, search_unpaired
from diglot_core.concordance.books.words import WordPlace, search_for_word
from diglot_core.concordance.reading import read
from diglot_core.languages.chinese.typed_pinyin import has_pinyin
from diglot_core.model.schemas import Search
from diglot_core.system.quoting import ExcerptsOnlyError
from portal.pages.book_layout import lay_out, translation_column
from portal.pages.concordance import filter_choices
from portal.pages.passages import example
from portal.preferences import current_preferences
from portal.site import current_corpus

blueprint = Blueprint("reader", __name__)


@blueprint.get("/read/<document_id>")
@blueprint.get("/pair/<pair_id>", endpoint="at_pair")
def page(document_id: str = "", pair_id: str = "") -> ResponseReturnValue:
    place = {name: request.args.get(name) for name in ("start", "page") if document_id}
    corpus, preferences = current_corpus(), current_preferences()
    aids = {"pinyin": preferences.pinyin, "stress": preferences.stress}
    place["beside"] = request.args.get("beside") if preferences.hide == "none" else "none"
    opening = BookRequest.parse({"document": document_id, "pair": pair_id, **place, **aids})
    marking = Search.parse({**request.args, "start": None}) if request.args.get("q") else None
    try:
        book, langs = open_book(corpus, opening, marking), corpus.langs()
    except ExcerptsOnlyError as error:
        hits = read(corpus, opening, marking).pairs if pair_id else []
        examples = [example(hit, preferences, trim=False) for hit in hits]
        shown = render_template("excerpt.html", document=error.document, examples=examples)
        return shown, 200 if pair_id else 403
    row = partial(lay_out, footnotes=book.footnotes, langs=langs, preferences=preferences)
    return render_template(
        "reader.html",
        opening=opening,
        book=book,
        langs=langs,
        rows=list(map(row, book.pairs)),
        beside=partial(translation_column, langs=langs, preferences=preferences),
        footnotes=[(each, list(map(row, each.sentences))) for each in book.footnotes],
        hidden_side={"first": 0, "second": 1}.get(preferences.hide),
        has_pinyin=any(map(has_pinyin, corpus.languages())),
    )


@blueprint.get("/pair/<pair_id>/word")
def word(pair_id: str) -> ResponseReturnValue:
    """Leads to the entry of the word at an offset in one side of a pair."""
    place = WordPlace.parse({**request.args, "pair": pair_id})
    found = search_for_word(current_corpus(), place)
    return redirect(url_for("search.page", **found))  # type: ignore[arg-type]


@blueprint.get("/notes")
def notes() -> str:
    corpus, preferences = current_corpus(), current_preferences()
    aids = {"pinyin": preferences.pinyin, "stress": preferences.stress}
    search = Search.parse({**request.args, **aids})
    found = search_unpaired(corpus, search)
    examples = [example(hit, preferences) for hit in found.hits]
    return render_template(
        "notes.html", search=search, found=found, examples=examples, choices=filter_choices()
    )


@blueprint.app_template_global()
def has_unpaired() -> bool:
    """Whether the corpus has any notes or untranslated sentences to search."""
    return any_unpaired(current_corpus())
