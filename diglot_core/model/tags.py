"""The kinds of link and of attached word, which docs/builders/guideline.md explains."""

from collections.abc import Iterable
from enum import StrEnum

from diglot_core.model.pairs import Langs, primary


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


_ONLY_FOR: dict[str, set[str]] = {
    LinkTag.DE_CLAUSE: {"zh"},
    LinkTag.DE_MODIFIER: {"zh"},
    LinkTag.DE_POSSESSIVE: {"zh"},
    WordTag.DE_MODIFIER: {"zh"},
    WordTag.SENTENCE: {"zh", "bo", "ja", "ko", "th", "vi"},
    WordTag.MEASURE: {"zh", "ja", "ko", "th", "vi"},
    WordTag.COMPLEMENT: {"zh", "bo"},
}
"""The tags for words that only some languages have, such as 的 and classifiers."""


def tags_for(tags: Iterable[str], langs: Langs) -> list[str]:
    """Those that can apply to a pair of languages."""
    own = set(map(primary, langs))
    return [tag for tag in tags if own & _ONLY_FOR.get(tag, own)]
