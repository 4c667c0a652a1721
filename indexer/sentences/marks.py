"""Features of a sentence's punctuation and spelling, for any language."""

import math
import unicodedata

import regex

_CLOSERS = r"[\p{Pe}\p{Pf}\"'“«\s]*"
_OPENINGS = [
    regex.compile(pattern) for pattern in (r"[\p{Pi}\"'「『„]|[-–—]+\s*\p{Lu}", r"\p{Ll}", r"[(\[]")
]
_ENDINGS = [
    regex.compile(f"(?r)(?:{pattern})$")
    for pattern in (
        rf"\?{_CLOSERS}",
        rf"!{_CLOSERS}",
        rf"(?:\.\.|\. \.|[—–]){_CLOSERS}",
        r"[\p{Pf}\"'」』]\.?",
        r"[)\]] ?\.?",
        ":",
        "[;,]",
        r"[\p{L}\p{N}]",
    )
]
_COUNTED = [
    regex.compile(pattern)
    for pattern in (
        r"\?",
        "!",
        r"[\"“”«»„「」]|(?<!\w)['‘]|(?<=\W)['’]",
        "[()]",
        r"\d+",
        "[,;:]",
    )
]
OPENINGS, ENDINGS, COUNTED = len(_OPENINGS), len(_ENDINGS), len(_COUNTED)


def marks(text: str) -> list[float]:
    """Returns flags for how a sentence opens and ends, then counts of some punctuation marks."""
    text = unicodedata.normalize("NFKC", text)
    return [
        *(float(bool(pattern.match(text))) for pattern in (*_OPENINGS, *_ENDINGS)),
        *(len(pattern.findall(text)) for pattern in _COUNTED),
    ]


def spelling(text: str) -> list[float]:
    """Returns features that tell prose from captions, running heads and OCR noise."""
    words = text.split()
    return [
        sum(map(str.isalpha, text)) / sum(map(len, words)),
        sum(word[0].isupper() for word in words[1:]) / len(words),
        math.log1p(sum(map(str.isalpha, text))),
    ]
