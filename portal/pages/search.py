"""The result page: an entry, and its examples."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from diglot_core.levels import levels_of
from diglot_core.model.schemas import MAX_QUERY, Results, TypedQuery
from diglot_core.query import is_cql
from diglot_core.search import Search, look_up
from diglot_core.search.corrections import did_you_mean, is_unknown
from diglot_core.search.scan import MAX_CANDIDATES
from diglot_core.search.sentences import PastedText, split_pasted
from diglot_core.system.pacing import checkpoint
from portal.pages.entries import entry
from portal.pages.panel import prepare_panel
from portal.pages.passages import example
from portal.pages.sides import one_language
from portal.preferences import current_preferences
from portal.site import current_corpus

blueprint = Blueprint("search", __name__)

_SENTENCE_WORDS = 3
_LINES = 40


@blueprint.get("/search")
def page() -> ResponseReturnValue:
    text = request.args.get("q", "").strip()
    if not text:
        return redirect(url_for("home.page"))
    if len(text) > MAX_QUERY and not is_cql(text, request.args.get("mode", "")):
        return _word_by_word(text)
    corpus, preferences = current_corpus(), current_preferences()
    as_lines = request.args.get("view") == "lines"
    # Stresses are always fetched, to tell whether there are any to offer.
    fixed = {"q": text, "pinyin": preferences.pinyin, "stress": True}
    has_levels = any(map(levels_of(corpus.store.database).covers, corpus.langs()))
    usual = {
        "limit": _LINES if as_lines else None,
        "sort": "easy" if has_levels and preferences.easy else None,
    }
    search = Search.parse(usual | request.args.to_dict() | fixed)
    results = look_up(corpus, search)
    g.searched_side = results.side
    if is_unknown(search, results):
        return _nothing_found(TypedQuery(text, search.side))
    context = request.args.get("context", "").strip()
    arranged = entry(corpus, search, results, unabridged="all" in request.args)
    prepare_panel(corpus, results, arranged)
    examples = []
    for hit in results.hits:
        checkpoint()
        examples.append(example(hit, preferences, trim=not as_lines))
    return render_template(
        "search.html",
        search=search,
        results=results,
        entry=arranged,
        as_lines=as_lines,
        has_levels=has_levels,
        max_candidates=MAX_CANDIDATES,
        examples=examples,
        context=context
        and split_pasted(corpus, PastedText.parse({"q": context, "side": results.side})),
    )


def _nothing_found(typed: TypedQuery) -> ResponseReturnValue:
    corpus = current_corpus()
    elsewhere = _on_the_other_side(typed)
    corrections = [] if elsewhere else did_you_mean(corpus, typed)
    context = request.args.get("context", "").strip()
    pasted = split_pasted(corpus, PastedText.parse({"q": context or typed.q, "side": typed.side}))
    words = sum(len(sentence.words) for sentence in pasted.sentences)
    if words >= _SENTENCE_WORDS and not (context or corrections or elsewhere):
        return _word_by_word(typed.q)
    return render_template(
        "nothing.html",
        q=typed.q,
        corrections=corrections,
        elsewhere=elsewhere,
        pasted=pasted if words > 1 else None,
    )


def _on_the_other_side(typed: TypedQuery) -> Results | None:
    """In a corpus of one language, a word is often in only the original or the simple text."""
    if not (sides := one_language()):
        return None
    other = sides.retold if sides.chosen == sides.original else sides.original
    results = look_up(current_corpus(), Search(typed.q, side=other, limit=0))
    return results if results.total else None


def _word_by_word(text: str) -> ResponseReturnValue:
    return redirect(url_for("sentence.page", q=text, side=request.args.get("side") or None))
