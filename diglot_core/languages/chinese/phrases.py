"""Which of jieba's words a dictionary would list as compounds."""

import regex

_INFLECTED = regex.compile(".了.")
"""A verb with the particle and whatever came next: 打了个, 笑了笑."""


def is_compound(word: str) -> bool:
    return not _INFLECTED.fullmatch(word)
