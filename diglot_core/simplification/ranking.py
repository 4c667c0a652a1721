"""How likely a substitution is to be a pair of synonyms."""

import math
from typing import NamedTuple

from diglot_core.dictionary.context.vectors import general
from diglot_core.languages import Language
from diglot_core.model.pairs import Token
from diglot_core.simplification.roots import share_root

_CONTENT_WORDS = frozenset({"NOUN", "VERB", "ADJ", "ADV", "X"})


class Traits(NamedTuple):
    """The features of a word and its replacement."""

    similarity: float
    same_grammar: float
    """The share of their grammar tags that agree. A true synonym takes the word's own form."""
    same_root: float
    root_similarity: float
    """Offsets `similarity` for words of one root, whose spelling alone makes them similar."""
    function_word: float
    verbs: float
    rare_replacement: float


WEIGHTS = Traits(12.97, 1.86, 8.12, -10.55, -1.87, -1.16, -2.04)
"""A logistic regression's. `python benchmarks/wordlist.py DATA --fit` prints them."""
_WEAK_USE = 0.25


def traits(word: Token, replacement: Token, similarity: float, language: Language) -> Traits:
    keys = language.fold(word.lemma), language.fold(replacement.lemma)
    tags = set(word.grammar.split()), set(replacement.grammar.split())
    same_root = share_root(*keys, language)
    return Traits(
        similarity,
        len(tags[0] & tags[1]) / max(len(tags[0] | tags[1]), 1),
        same_root,
        same_root * similarity,
        not {word.pos, replacement.pos} <= _CONTENT_WORDS,
        word.pos == replacement.pos == "VERB",
        keys[1] not in general().rows,
    )


def likelihood(shown: Traits) -> float:
    """The log odds that the words are synonyms, up to a constant."""
    return sum(weight * value for weight, value in zip(WEIGHTS, shown, strict=True))


def support(strong: int, weak: int, uses: int) -> float:
    """The corpus's term in the log odds: zero for one strong link of a word that is used once.

    More links raise it. A low share of the word's uses lowers it, since chance links common words.
    """
    links = strong + _WEAK_USE * weak
    return math.log(links) + math.log(links / uses) / 2
