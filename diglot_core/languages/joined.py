"""Which words with an apostrophe or a hyphen are one word, and where the others divide."""

from collections.abc import Callable, Iterator

import regex

from diglot_core.model.pairs import Span

_LETTER = r"[\p{L}\p{M}\p{N}]"
_JOINT = r"(?:['’-]|(?<=(?i:aujourd))['’] )"
JOINED = regex.compile(rf"(?<!{_LETTER}){_LETTER}++(?:(?:{_JOINT}{_LETTER}++){{1,8}}|['’])")
"""Some corpora put a space after every apostrophe."""
_ELIDING = "fr", "it", "ca"
_ELIDED = regex.compile(r"\p{L}+['’]")
_ENDINGS = {
    "en": regex.compile(r"(?i)(?:n['’]t|['’](?:s|m|d|re|ve|ll))$"),
    "de": regex.compile(r"['’]s$"),
    "fr": regex.compile(
        r"(?i)(?<!rendez)-((?:t-)?(?:ils?|elles?|on)"
        r"|je|tu|[nv]ous|ce|[mt]oi|lui|leur|les?|la|y|en|ci|là)$"
    ),
}
"""Words that lean on the one before them: do n't, dit - il."""
_NAME_AFTER_HYPHEN = regex.compile(r"-[\p{Lu}\p{N}]|\p{N}-")


def pieces(text: str, span: Span, code: str, is_known: Callable[[str], bool]) -> Iterator[Span]:
    """The words in a match of JOINED. What lies between them is punctuation."""
    start, end = span
    word = text[start:end]
    ending = _ENDINGS[code].search(word) if code in _ENDINGS else None
    if word[-1] in "'’":  # an elided word, or else a closing quotation mark
        yield start, end - (code not in _ELIDING or not is_known(word))
    elif ending and ending.start() and (code == "en" or not is_known(word)):
        yield from pieces(text, (start, start + ending.start()), code, is_known)
        yield start + ending.start(ending.lastindex or 0), end
    elif is_known(word):
        yield span
    elif code in _ELIDING and (elided := _ELIDED.match(word)):
        yield start, start + elided.end()
        yield from pieces(text, (start + elided.end(), end), code, is_known)
    elif _NAME_AFTER_HYPHEN.search(word):  # Everest-Expedition: each half is looked up
        yield from (part.span() for part in regex.compile("[^-]+").finditer(text, start, end))
    else:
        yield span
