"""All that the page of a search shows, so that the page itself asks the engine nothing."""

from typing import NamedTuple

from diglot_core.corpus import Corpus
from diglot_core.dictionary.glosses import Gloss, back_translations
from diglot_core.languages.sides import original_side
from diglot_core.model.schemas import Results, Search, TypedQuery
from diglot_core.search import look_up
from diglot_core.search.corrections import Correction, did_you_mean, is_unknown
from diglot_core.search.sentences import PastedText, Sentences, split_pasted


class EntryReply(NamedTuple):
    results: Results
    back_translations: list[Gloss]
    context: Sentences | None


class UnknownReply(NamedTuple):
    """The corpus lacks the query. These are the ways on."""

    side: str
    other_side: Results | None
    """In a corpus of one language, a word is often in only the original or the simple text."""
    corrections: list[Correction]
    words: Sentences
    """Of the context, or else of the query itself."""


def entry_reply(corpus: Corpus, search: Search) -> EntryReply | UnknownReply:
    results, context, langs = look_up(corpus, search), search.context.strip(), corpus.langs()
    is_one_language = original_side(langs) is not None
    if not is_unknown(search, results):
        # In one language, most words would only lead back to themselves.
        back = [] if is_one_language else back_translations(corpus, results)
        words = split_pasted(corpus, PastedText(context, results.side)) if context else None
        return EntryReply(results, back, words)
    other, other_side = langs[langs[0] == results.side], None
    if is_one_language and (found := look_up(corpus, Search(search.q, side=other, limit=0))).total:
        other_side = found
    corrections = [] if other_side else did_you_mean(corpus, TypedQuery(search.q, search.side))
    words = split_pasted(corpus, PastedText(context or search.q, search.side))
    return UnknownReply(results.side, other_side, corrections, words)
