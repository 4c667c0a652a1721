"""All that the page of a search shows, so that the page itself asks the engine nothing."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from math import inf
from typing import NamedTuple

from diglot_core.corpus import Corpus
from diglot_core.dictionary.glosses import sure_translations
from diglot_core.languages.sides import original_side, possible_sides
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Results, Search, Translation, TypedQuery
from diglot_core.search import look_up
from diglot_core.search.corrections import Correction, did_you_mean, is_unknown
from diglot_core.search.sentences import PastedText, Sentences, split_pasted

_MOST_BACK_TRANSLATED = 6


class EntryReply(NamedTuple):
    results: Results
    back_translations: dict[str, list[str]]
    """For the word that leads a sense: its own translations that tell the sense apart."""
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
        words = split_pasted(corpus, PastedText(context, results.side)) if context else None
        return EntryReply(results, _telling_back_translations(corpus, results), words)
    other, other_side = langs[langs[0] == results.side], None
    if is_one_language and (found := look_up(corpus, Search(search.q, side=other, limit=0))).total:
        other_side = found
    corrections = [] if other_side else did_you_mean(corpus, TypedQuery(search.q, search.side))
    words = split_pasted(corpus, PastedText(context or search.q, search.side))
    return UnknownReply(results.side, other_side, corrections, words)


def _by_sense(translations: Iterable[Translation]) -> list[list[Translation]]:
    """Groups translations, keeping their order. One with no sense is a group of its own."""
    groups: dict[int | str, list[Translation]] = {}
    for translation in translations:
        groups.setdefault(translation.sense or translation.text, []).append(translation)
    return list(groups.values())


def senses_shown(search: Search, translations: Iterable[Translation]) -> list[list[Translation]]:
    """The sure translations by sense: the commonest first, or the best fit to the context."""
    groups = _by_sense(t for t in translations if t.tier == Tier.SURE)
    return groups if search.context.strip() else sorted(groups, key=lambda g: g[0].sense or inf)


def _telling_back_translations(corpus: Corpus, results: Results) -> dict[str, list[str]]:
    """Leaves out the headword, and any word to which two senses go back."""
    groups = _by_sense(t for t in results.translations if t.tier == Tier.SURE and t.sense)
    if len(groups) < 2:
        return {}
    languages, leads = corpus.languages(), [g[0].text for g in groups[:_MOST_BACK_TRANSLATED]]
    (side,) = possible_sides("", results.side, languages)
    back = sure_translations(corpus, languages, 1 - side, leads)
    fold = languages[side].fold
    uses = Counter(map(fold, chain(results.headwords, *back.values())))
    return {lead: [word for word in words if uses[fold(word)] == 1] for lead, words in back.items()}
