"""API endpoints for searching, suggestions and the corpus's overview."""

from flask import Blueprint

from diglot_core.concordance.overview import Overview, overview
from diglot_core.dictionary.glosses import Glosses, back_translations
from diglot_core.dictionary.suggestions import suggest
from diglot_core.model.schemas import TypedQuery
from diglot_core.search import Results, Search, look_up
from diglot_core.search.corrections import Corrections, did_you_mean
from diglot_core.search.sentences import PastedText, Sentences, split_pasted
from portal.endpoints import PREFIX, typed
from portal.site import current_corpus

blueprint = Blueprint("api", __name__, url_prefix=PREFIX)


@blueprint.get("/search")
@typed
def search(query: Search) -> Results:
    """The translations of a word or phrase, and a page of its examples."""
    return look_up(current_corpus(), query)


@blueprint.get("/suggestions")
@typed
def suggestions(query: TypedQuery) -> Glosses:
    """Words that begin as the query does."""
    return Glosses(suggest(current_corpus(), query))


@blueprint.get("/corrections")
@typed
def corrections(query: TypedQuery) -> Corrections:
    """What may have been meant by a query that finds nothing."""
    return Corrections(did_you_mean(current_corpus(), query))


@blueprint.get("/back-translations")
@typed
def translated_back(query: TypedQuery) -> Glosses:
    """A word's sure translations, each with its own."""
    corpus = current_corpus()
    results = look_up(corpus, Search(query.q, side=query.side, limit=0))
    return Glosses(back_translations(corpus, results))


@blueprint.get("/sentences")
@typed
def sentences(query: PastedText) -> Sentences:
    """A text's sentences and their words, to be looked up with `context`."""
    return split_pasted(current_corpus(), query)


@blueprint.get("/corpus")
@typed
def corpus() -> Overview:
    """What the corpus holds, and words to try."""
    return overview(current_corpus())
