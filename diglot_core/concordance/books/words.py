"""The search that explains one word of a stored sentence."""

from typing import Annotated

from msgspec import Meta

from diglot_core.corpus import Corpus
from diglot_core.index.pair_view import PairView
from diglot_core.model.errors import NotFoundError
from diglot_core.model.schemas import MAX_QUERY, Parameters
from diglot_core.system.quoting import quote

_CONTEXT = 200
"""Characters on each side of the word. That much Chinese fits in a URL."""


class WordPlace(Parameters, frozen=True, kw_only=True):
    pair: str
    side: Annotated[int, Meta(ge=0, le=1)] = 0
    at: Annotated[int, Meta(ge=0)] = 0


def search_for_word(corpus: Corpus, place: WordPlace) -> dict[str, str | int]:
    """Gives the search's parameters. The pair itself knows the word's lemma and translation."""
    for stored in corpus.store.pairs([place.pair]):
        view = PairView(stored.pair, place.side, corpus.languages())
        for number, token in enumerate(() if stored.pair.is_hidden else view.here.tokens):
            if token.is_word and token.start <= place.at < token.end:
                translation, start = view.translation(number), max(0, token.start - _CONTEXT)
                quote([stored])
                return {
                    "q": view.here.form(token)[:MAX_QUERY],
                    "side": view.language.tag,
                    "headword": token.lemma[:MAX_QUERY],
                    "translation": translation.text[:MAX_QUERY] if translation else "",
                    "context": view.here.text[start : token.start + _CONTEXT],
                    "at": token.start - start,
                }
    raise NotFoundError("The text has changed since this page was opened. Reload the page.")
