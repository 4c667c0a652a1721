"""The frequency, collocation and comparison pages, the advanced search form, and help."""

from collections.abc import Mapping

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from diglot_core.concordance.collocations import MAX_WINDOW, CollocationsRequest, collocations
from diglot_core.concordance.comparison import ComparisonRequest, compare
from diglot_core.concordance.form import QueryForm
from diglot_core.concordance.frequencies import frequencies
from diglot_core.concordance.groups import distinct_titles
from diglot_core.concordance.samples import parts_of_speech, samples
from diglot_core.concordance.word_counts import WordCountsRequest, word_counts
from diglot_core.corpus import Corpus
from diglot_core.model.pairs import primary
from diglot_core.model.schemas import FILTERS, Search
from diglot_core.query.tree import MAX_GAP
from diglot_core.search.filters import filter_key
from diglot_core.search.matching.budget import MAX_SECONDS
from diglot_core.system.memo import cached_per_owner
from diglot_core.system.pacing import mark_costly
from portal.pages.passages import example
from portal.pages.year_chart import year_bars
from portal.preferences import current_preferences
from portal.site import current_corpus

blueprint = Blueprint("concordance", __name__)
MOST_LISTED = 500
"""Documents, authors and the like, in one table or menu. The API has them all."""


@blueprint.get("/frequency")
def frequency() -> str:
    search = Search.parse(request.args)
    mark_costly()
    found = frequencies(current_corpus(), search)
    return _render_view(
        "frequency.html", search, frequencies=found, bars=year_bars(found.by["year"])
    )


@blueprint.get("/collocations")
def collocates() -> str:
    search = CollocationsRequest.parse(request.args)
    mark_costly()
    found = collocations(current_corpus(), search)
    tags = parts_of_speech(current_corpus()).get(found.side, ())
    return _render_view("collocations.html", search, found=found, max_window=MAX_WINDOW, tags=tags)


@blueprint.get("/words")
def words() -> str:
    corpus, asked = current_corpus(), WordCountsRequest.parse(request.args)
    mark_costly()
    found = word_counts(corpus, asked)
    return render_template(
        "words.html",
        asked=asked,
        found=found,
        langs=corpus.langs(),
        tags=parts_of_speech(corpus).get(found.side, ()),
        choices=filter_choices(),
    )


@blueprint.get("/compare")
def comparison() -> str:
    corpus, preferences = current_corpus(), current_preferences()
    by = "translator" if len(filter_choices()["translator"]) > 1 else "document"
    shown = {"pinyin": preferences.pinyin, "stress": preferences.stress}
    search = ComparisonRequest.parse({"by": by, **request.args.to_dict(), **shown})
    mark_costly()
    compared = compare(corpus, search)
    examples = [[example(h, preferences) for h in c.results.hits] for c in compared.columns]
    return _render_view("compare.html", search, comparison=compared, examples=examples)


@blueprint.get("/advanced")
def form() -> ResponseReturnValue:
    current_corpus().langs()
    filled = QueryForm.parse(request.args)
    if not filled.word.strip():
        return render_template("advanced.html", choices=filter_choices(), max_gap=MAX_GAP)
    filters = {name: request.args.get(name) or None for name in ("side", *FILTERS)}
    return redirect(url_for("search.page", q=filled.query(), **filters))  # type: ignore[arg-type]


@blueprint.get("/help")
def help_page() -> str:
    return render_template(
        "help.html",
        samples=samples(current_corpus()),
        languages=list(map(primary, current_corpus().store.langs() or ())),
        parts_of_speech=parts_of_speech(current_corpus()),
        limits={"seconds": MAX_SECONDS, "gap": MAX_GAP},
    )


def _render_view(template: str, search: Search, **reply: object) -> str:
    return render_template(
        template, search=search, choices=filter_choices(), most_listed=MOST_LISTED, **reply
    )


def filter_choices() -> Mapping[str, Mapping[str, str]]:
    """Returns each filter's values in this corpus, with their labels."""
    corpus = current_corpus()
    return _filter_choices(corpus, corpus.store.last_change())


@cached_per_owner(1)
def _filter_choices(corpus: Corpus, _state: object) -> Mapping[str, Mapping[str, str]]:
    documents = corpus.store.documents()
    choices = {"document": distinct_titles(documents)}
    for name in FILTERS[1:]:
        values = {getattr(document.metadata, name) for document in documents} - {"", None}
        spelled = {filter_key(str(value)): str(value) for value in sorted(values, reverse=True)}
        choices[name] = {value: value for value in reversed(spelled.values())}
    return choices
