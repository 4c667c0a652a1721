"""All that the page of a search shows, so that the page itself asks the engine nothing."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from math import inf
from typing import NamedTuple

import regex

from diglot_core.corpus import Corpus
from diglot_core.dictionary.glosses import sure_translations
from diglot_core.languages import Languages
from diglot_core.languages.chinese.typed_pinyin import has_pinyin
from diglot_core.languages.sides import possible_sides
from diglot_core.languages.tibetan.wylie import has_wylie
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Results, Search, Translation, TypedQuery
from diglot_core.query import is_cql, parse_query
from diglot_core.search import look_up
from diglot_core.search.corrections import Correction, did_you_mean, is_unknown
from diglot_core.search.sentences import PastedText, Sentences, split_pasted

_MOST_BACK_TRANSLATED = 6
_SENTENCE = regex.compile(r"[\p{L}\p{N}][.!?。！？…][\p{Pf}\"]?$|(?:\p{L}+\W+){5}|\p{Han}{8}")


class EntryReply(NamedTuple):
    results: Results
    back_translations: dict[str, list[str]]
    """For the word that leads a sense: its own translations that tell the sense apart."""
    words: Sentences | None
    """Of the context, or else of a query that is a phrase or a sentence."""
    other_side: str
    """Its tag, if the query's letters do not tell which side is meant."""


class UnknownReply(NamedTuple):
    """The corpus lacks the query. These are the ways on."""

    side: str
    other_side: Results | None
    """Its hits there, if the query's letters suit both sides."""
    corrections: list[Correction]
    words: Sentences
    """Of the context, or else of the query itself."""


def entry_reply(corpus: Corpus, search: Search) -> EntryReply | UnknownReply:
    results = look_up(corpus, search)
    other = _other_side(corpus.languages(), search, results)
    has_context = bool(search.context.strip())
    text = PastedText(search.context if has_context else search.q, results.side)
    if not is_unknown(search, results):
        is_text = (results.is_plain and not results.read_as) or reads_as_sentence(search)
        words = split_pasted(corpus, text) if has_context or is_text else None
        return EntryReply(
            results,
            _telling_back_translations(corpus, results),
            words if words and (has_context or words.word_count() > 1) else None,
            other,
        )
    found = look_up(corpus, Search(search.q, side=other, limit=0)) if other else None
    there = found if found and found.total and not is_unknown(search, found) else None
    corrections = [] if there else did_you_mean(corpus, TypedQuery(search.q, search.side))
    words = split_pasted(corpus, PastedText(text.q, search.side))
    return UnknownReply(results.side, there, corrections, words)


def _other_side(languages: Languages, search: Search, results: Results) -> str:
    other = languages[languages[0].tag == results.side]
    takes_latin = not other.script or has_pinyin(other) or has_wylie(other)
    words = search.q if results.is_plain else parse_query(search.q, search.mode).head.words
    is_open = len(possible_sides(words, "", languages)) > 1
    return other.tag if is_open and (takes_latin or not results.read_as) else ""


def reads_as_sentence(search: Search) -> bool:
    """Whether a query's *, & or → may well be punctuation, and no syntax."""
    return not is_cql(search.q, search.mode) and bool(_SENTENCE.search(search.q))


def _by_sense(translations: Iterable[Translation]) -> list[list[Translation]]:
    """Groups translations, keeping their order. One with no sense is a group of its own."""
    groups: dict[int | str, list[Translation]] = {}
    for translation in translations:
        groups.setdefault(translation.sense or translation.text, []).append(translation)
    return list(groups.values())


def senses_shown(results: Results, translations: Iterable[Translation]) -> list[list[Translation]]:
    """The sure translations by sense: the commonest first, or the best fit to what was typed."""
    groups = _by_sense(t for t in translations if t.tier == Tier.SURE)
    return groups if results.is_fitted else sorted(groups, key=lambda g: g[0].sense or inf)


def _telling_back_translations(corpus: Corpus, results: Results) -> dict[str, list[str]]:
    """Leaves out the headword, and any word to which two senses go back."""
    groups = _by_sense(t for t in results.translations if t.tier == Tier.SURE and t.sense)
    if len(groups) < 2:
        return {}
    languages, leads = corpus.languages(), [g[0].text for g in groups[:_MOST_BACK_TRANSLATED]]
    (side,) = possible_sides("", results.side, languages)
    back = sure_translations(corpus, 1 - side, leads)
    fold = languages[side].fold
    uses = Counter(map(fold, chain(results.headwords, *back.values())))
    return {lead: [word for word in words if uses[fold(word)] == 1] for lead, words in back.items()}
