"""The kinds of link and of attached word, which docs/builders/guideline.md explains."""

from enum import StrEnum


class LinkTag(StrEnum):
    SEMANTIC = "semantic"
    FUNCTION = "function"
    GRAMMATICAL = "grammatically-inferred"
    CONTEXTUAL = "contextually-inferred"
    DE_CLAUSE = "de-clause"
    DE_MODIFIER = "de-modifier"
    DE_POSSESSIVE = "de-possessive"


class WordTag(StrEnum):
    TENSE = "tense-or-passive-marker"
    PREPOSITION = "omni-function-preposition"
    DE_MODIFIER = "de-modifier-marker"
    POSSESSIVE = "possessive-marker"
    SENTENCE = "sentence-marker"
    MEASURE = "measure-word"
    DETERMINER = "determiner"
    CLAUSE = "clause-marker"
    COMPLEMENT = "complement"
