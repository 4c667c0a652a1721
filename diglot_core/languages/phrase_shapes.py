"""The kinds of word run that can be a set phrase. Each needs more evidence than the last."""

from enum import StrEnum


class PhraseShape(StrEnum):
    TERM = "t"
    """A noun with adjectives, or an exclamation."""
    CONTENT = "c"
    """A noun with a verb or another noun."""
    FUNCTION = "f"
    """Function words, with one other word at most. These often meet by chance."""
    UNTAGGED = "u"
    """Any words of a language that has no tagger."""
