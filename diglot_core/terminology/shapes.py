"""Finds the runs of a sentence's words that have the shape of a term or a name."""

from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from diglot_core.corpus import Corpus
from diglot_core.index import fields
from diglot_core.index.engines.query import Phrase
from diglot_core.index.frequencies import all_pairs, pairs_with
from diglot_core.languages import Language
from diglot_core.model.pairs import Side, Token, primary

MOST_WORDS = 4
_NOMINAL = frozenset({"NOUN", "PROPN", "X"})
_CONTENT = _NOMINAL | {"ADJ", "VERB"}
_GRAMMAR_SHARE, _GRAMMAR_PAIRS = 0.03, 10
"""Without a tagger, a short word in this share of pairs, and this many, is a grammar word."""
_SHORT, _LONGER_FACTOR = 4, 5
"""A word of more letters must be that much commoner, since a field's main terms are common too."""


class TermRun(NamedTuple):
    key: tuple[str, ...]
    """Its units as the index has them, which all its forms share."""
    tokens: range

    def query(self, side: int) -> Phrase:
        return Phrase(fields.TEXT[side], self.key)


def term_runs(language: Language, sentence: Side, stopwords: Collection[str]) -> Iterator[TermRun]:
    tokens, keys = sentence.tokens, language.keys(sentence)
    fits = [_is_content(sentence, token) for token in tokens]
    can_end = [fit and "".join(own) not in stopwords for fit, own in zip(fits, keys, strict=True)]
    for start in (number for number, can in enumerate(can_end) if can):
        for stop in range(start + 1, min(start + MOST_WORDS, len(tokens)) + 1):
            if not fits[stop - 1]:
                break
            if can_end[stop - 1] and _has_shape(language, sentence, run := range(start, stop)):
                yield TermRun(tuple(map(fields.unit_term, chain(*keys[start:stop]))), run)


def term_text(language: Language, sentence: Side, run: range) -> str:
    """The dictionary form."""
    tokens = sentence.tokens[run.start : run.stop]
    if len(tokens) == 1 or (language.spaced and all(token.pos == "PROPN" for token in tokens)):
        return " ".join(token.lemma for token in tokens)
    return language.cite(sentence, tokens)


def stopwords_in(corpus: Corpus, side: int, tokens: Collection[Token]) -> set[str]:
    """The keys of the grammar words among these, in a language that has no tagger."""
    language = corpus.languages()[side]
    if language.script:
        return set()
    keys = {fields.unit_term(language.fold(token.lemma)) for token in tokens if token.is_word}
    least = max(_GRAMMAR_PAIRS, _GRAMMAR_SHARE * all_pairs(corpus.engine))
    counts = pairs_with(corpus.engine, fields.TEXT[side], keys)
    return {
        k for k, n in counts.items() if n >= least * (1 if len(k) <= _SHORT else _LONGER_FACTOR)
    }


def _is_content(sentence: Side, token: Token) -> bool:
    """Not for a piece of a hyphenated word, such as CoV in SARS-CoV-2."""
    beside = sentence.text[token.start - 1 : token.start] + sentence.text[token.end : token.end + 1]
    return token.pos in _CONTENT and any(map(str.isalpha, token.lemma)) and "-" not in beside


def _has_shape(language: Language, sentence: Side, run: range) -> bool:
    last = sentence.tokens[run[-1]]
    if primary(language.tag) == "ru":
        from diglot_core.languages.russian.phrases import is_noun_phrase

        return last.pos in _NOMINAL and (len(run) == 1 or is_noun_phrase(language, sentence, run))
    # A Chinese noun of action is often tagged as a verb: 隔离, 社区传播.
    return last.pos != "ADJ" and (language.spaced or len(last.lemma) > 1 or len(run) > 1)
