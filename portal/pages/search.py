"""The result page: an entry, and its examples."""

from collections.abc import Sequence

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from diglot_core.levels import levels_of
from diglot_core.model.schemas import MAX_QUERY, Hit
from diglot_core.query import is_cql
from diglot_core.query.tree import QuerySyntaxError
from diglot_core.search import Search
from diglot_core.search.entry_reply import UnknownReply, entry_reply, reads_as_sentence
from diglot_core.search.ranking import offset_of
from diglot_core.search.sentences import Sentences
from diglot_core.store.database import checking_once
from diglot_core.system.pacing import checkpoint
from diglot_core.works.copies import works_of
from portal.pages.concordance import filter_choices
from portal.pages.entries import lay_out_entry
from portal.pages.panel import prepare_panel
from portal.pages.passages import example
from portal.preferences import current_preferences
from portal.site import current_corpus

blueprint = Blueprint("search", __name__)

_SENTENCE_WORDS = 3
_LINES = 40


@blueprint.get("/search")
@checking_once()
def page() -> ResponseReturnValue:
    text = request.args.get("q", "").strip()
    if not text:
        return redirect(url_for("home.page"))
    if len(text) > MAX_QUERY and not is_cql(text, request.args.get("mode", "")):
        return _word_by_word(text)
    corpus, preferences = current_corpus(), current_preferences()
    as_lines = request.args.get("view") == "lines"
    fixed = {"q": text, "pinyin": preferences.pinyin, "stress": preferences.stress}
    has_levels = any(map(levels_of(corpus.store.database).covers, corpus.langs()))
    usual = {
        "limit": _LINES if as_lines else None,
        "alone": as_lines,
        "start": 0 if as_lines and not request.args.get("cursor") else None,
        "sort": "easy" if has_levels and preferences.easy else None,
    }
    search = Search.parse(usual | request.args.to_dict() | fixed)
    try:
        reply = entry_reply(corpus, search)
    except QuerySyntaxError:
        if reads_as_sentence(search):
            return _word_by_word(text)
        raise
    if isinstance(reply, UnknownReply):
        return _nothing_found(search, reply)
    results, g.searched_side = reply.results, reply.results.side
    if search.context and results.other_headwords and not results.read_as:
        g.headword = results.entry  # other views of this search do not get the sentence
    arranged = lay_out_entry(corpus, search, reply, unabridged="all" in request.args)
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
        choices=filter_choices(),
        as_lines=as_lines,
        has_levels=has_levels,
        skipped=offset_of(search) if as_lines and search.start is not None else None,
        examples=examples,
        repeats=_shown_before(results.hits),
        has_copies=corpus.langs().index(results.side) in works_of(corpus.store).sides,
        pasted=reply.words,
        looked_up=_place_of(search, reply.words),
        other_side=reply.other_side,
    )


def _shown_before(hits: Sequence[Hit]) -> set[str]:
    """The ids of the hits that are among the versions of an earlier one."""
    shown, repeats = set[str](), set[str]()
    for hit in hits:
        if hit.id in shown:
            repeats.add(hit.id)
        else:
            shown.update(pair_id for version in hit.versions for pair_id in version.pairs)
    return repeats


def _nothing_found(search: Search, reply: UnknownReply) -> ResponseReturnValue:
    g.searched_side = reply.side
    words = reply.words.word_count()
    has_advice = search.context.strip() or reply.corrections or reply.other_side
    if words >= _SENTENCE_WORDS and not has_advice:
        return _word_by_word(search.q)
    return render_template(
        "nothing.html",
        q=search.q,
        corrections=reply.corrections,
        elsewhere=reply.other_side,
        pasted=reply.words if words > 1 else None,
        looked_up=_place_of(search, reply.words),
    )


def _place_of(search: Search, words: Sentences | None) -> int | None:
    """Where in the context the word that was looked up starts."""
    places = [
        sentence.start + start
        for sentence in (words.sentences if words else ())
        for start, end in sentence.words
        if sentence.text[start:end] == search.q
    ]
    return next((place for place in places if place >= search.at), places[0] if places else None)


def _word_by_word(text: str) -> ResponseReturnValue:
    return redirect(url_for("sentence.page", q=text, side=request.args.get("side") or None))
