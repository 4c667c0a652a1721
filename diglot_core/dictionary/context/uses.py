"""The features of a word in a sentence that help to tell its sense."""

import math
from typing import NamedTuple

from diglot_core.dictionary.context.vectors import has_vector
from diglot_core.languages import Language
from diglot_core.model.pairs import Side

_REACH = 12
"""How many tokens on each side count."""
TRAITS = 5


class WordUse(NamedTuple):
    words: list[str]
    closeness: list[float]
    """A weight for each of those words: 1 if it is adjacent, and less further off."""
    traits: tuple[frozenset[str], ...]
    """The word's grammar, the lemma before it, the one after, those near, and all of them."""

    @classmethod
    def of(cls, side: Side, tokens: range | None, language: Language) -> "WordUse":
        """With `tokens` None, the word is not in the sentence, which then gives only the topic."""
        lemmas = [language.fold(token.lemma) for token in side.tokens]
        words, closeness = [], []
        for number, token in enumerate(side.tokens):
            gap = max(tokens.start - number, number + 1 - tokens.stop) if tokens else 3
            if 0 < gap <= _REACH and has_vector(token):
                words.append(lemmas[number])
                closeness.append(gap**-0.5)
        if not tokens:
            return cls(words, closeness, (frozenset(),) * TRAITS)
        before, after = ["", *lemmas[: tokens.start]], [*lemmas[tokens.stop :], ""]
        grammar = language.tags_out_of_context(side, side.tokens[tokens.start]).split()
        traits = grammar, before[-1:], after[:1], before[-3:] + after[:3], before + after
        return cls(words, closeness, tuple(map(frozenset, traits)))

    def shared_traits(self, other: "WordUse") -> list[float]:
        return [
            len(ours & theirs) / math.sqrt(len(ours) * len(theirs) or 1)
            for ours, theirs in zip(self.traits, other.traits, strict=True)
        ]
