"""The page for a pasted text: its words as links, its similar sentences and its terms."""

from typing import NamedTuple

from flask import Blueprint, render_template, request

from diglot_core.corpus import Corpus
from diglot_core.matching.similar import MatchesRequest, SimilarPairs, find_matches
from diglot_core.search.sentences import PastedText, Sentences, split_pasted
from diglot_core.system.pacing import mark_costly
from portal.pages.passages import ExampleLayout, Run, example, plain_runs
from portal.preferences import current_preferences
from portal.site import current_corpus

blueprint = Blueprint("sentence", __name__)

_FEW_SENTENCES = 2


class MatchesLayout(NamedTuple):
    text: str
    found: SimilarPairs
    rows: list[tuple[ExampleLayout, list[Run]]]
    """Each match, and the pasted sentence with its differences from that match."""


@blueprint.get("/sentence")
def page() -> str:
    corpus = current_corpus()
    corpus.langs()
    is_given = request.args.get("q", "").strip()
    pasted = split_pasted(corpus, PastedText.parse(request.args)) if is_given else None
    similar = _similar(corpus, pasted) if pasted else []
    return render_template("sentence.html", pasted=pasted, similar=similar)


def _similar(corpus: Corpus, pasted: Sentences) -> list[MatchesLayout]:
    texts = list(dict.fromkeys(sentence.text for sentence in pasted.sentences))
    if len(texts) > _FEW_SENTENCES:
        mark_costly()
    layouts = [_matches(corpus, text, pasted.lang) for text in texts]
    if len(texts) > 1:  # a pair may hold several sentences
        whole = _matches(corpus, request.args["q"].strip(), pasted.lang)
        shown = {match.id for layout in layouts for match in layout.found.matches}
        if whole.rows and whole.found.matches[0].id not in shown:
            whole.found.terms.clear()
            layouts.insert(0, whole)
    return layouts


def _matches(corpus: Corpus, text: str, lang: str) -> MatchesLayout:
    chosen = current_preferences()
    asked = MatchesRequest(text, lang, pinyin=chosen.pinyin, stress=chosen.stress)
    found = find_matches(corpus, asked)
    rows = [(example(m, chosen, trim=False), plain_runs(m.query, chosen)) for m in found.matches]
    return MatchesLayout(text, found, rows)
