"""Finds a table's header, and interprets its headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from diglot_core.readers.tags import language_named
from diglot_core.readers.units import Label
from indexer.readers import scripts

HEADER_DEPTH = 20
"""How many rows a header may stand below titles and notes."""

_ORIGINAL = "source", "src", "original", "оригинал", "原文"
_TRANSLATION = (
    "target", "tgt", "trg", "translation", "перевод", "译文", "譯文", "翻译",
    "simple", "adapted", "адаптация",
)  # fmt: skip
_SIDE_WORDS = *_ORIGINAL, *_TRANSLATION, "text", "sentence", "текст", "предложение", "文本"
_FILLERS = re.compile("|".join([*sorted(_SIDE_WORDS, key=len, reverse=True), "язык", "language"]))
_BY = re.compile(
    r"(?:'s)? ?\b(?:transl(?:ation|ated|ator)|tr\.|target|перевод(?:чик)?|пер\.)"
    r"(?: by| of)?(?![^\W\d])"
    r"|[译譯][文本者]|翻[译譯]|[译譯]$",
    re.IGNORECASE,
)
_FIELDS = {
    "links": ("links", "alignment", "alignments", "pharaoh"),
    "file": ("file", "files", "path", "filename", "file name", "файл", "文件"),
    "title": ("title", "название", "заглавие", "标题", "书名"),
    "author": ("author", "автор", "作者"),
    "translator": ("translator", "переводчик", "译者"),
    "year": ("year", "год", "年份"),
    "genre": ("genre", "жанр", "体裁"),
    "original": ("original", "original language", "original lang", "язык оригинала", "原文语言"),
    "paired": ("paired",),
}
_FIELD_OF = {heading: field for field, headings in _FIELDS.items() for heading in headings}


class Header(NamedTuple):
    row: int
    labels: list[Label]


def field_of(heading: str) -> str | None:
    """The field that a heading names; file1 and "File 2" both name a file."""
    return _FIELD_OF.get(heading.casefold().replace("_", " ").strip().rstrip(" 12"))


def is_original(label: Label) -> bool | None:
    """Whether a heading means "source" or "target". None if it means neither."""
    return role_of(label.name) if label.is_side else None


def role_of(name: str) -> bool | None:
    """The same for a heading that may say more, as "Перевод Иванова" does."""
    is_source = any(word in name for word in _ORIGINAL)
    is_target = any(word in name for word in _TRANSLATION) or _BY.search(name) is not None
    return is_source if is_source != is_target else None


def without_role(heading: str) -> str:
    """Leaves the translator's name, if the heading has one."""
    return _BY.sub("", heading).strip(" -.")


def label_of(heading: str, position: int = 0, *, in_any_language: bool = False) -> Label:
    """Parses a heading such as ru, Russian, 中文, text_ru or "Chinese (Simplified)"."""
    name = heading.strip().casefold()
    rest = _FILLERS.sub("", name).strip(" _-.:()№#0123456789")
    is_side = not rest and _FILLERS.search(name) is not None
    if is_side or len(name) > 40:
        return Label(name, None, is_side, position)
    forms = name, rest, re.split("[(（:：]| [-–—] ", name)[0]
    tags = (language_named(form, in_any_language=in_any_language) for form in forms)
    return Label(name, next(filter(None, tags), None), False, position)


def find_header(rows: Sequence[Sequence[str]], *, in_any_language: bool = False) -> Header | None:
    found = None
    for number, row in enumerate(rows[:HEADER_DEPTH]):
        labels = [
            label_of(cell, position, in_any_language=in_any_language)
            for position, cell in enumerate(row)
        ]
        # "Source, Target" may stand above "ru, zh".
        if _is_header(labels) and (not found or sum(bool(label.tag) for label in labels) > 1):
            found = Header(number, labels)
            if any(label.tag for label in labels):
                break
        elif found:
            break
    return found


def _is_header(labels: list[Label]) -> bool:
    fields = [field_of(label.name) for label in labels]
    sides = [label for label in labels if label.tag or label.is_side]
    # "английский, 英语" and "перевод, 翻译" are rows of a word list.
    tags = {label.tag for label in sides}
    if len(sides) == 2 and len(tags) == 1 and not _same_script(sides):
        return False
    named_file = "file" in fields and sum(map(bool, fields)) + len(sides) > 1
    roles = {role_of(label.name) for label in labels if len(label.name) <= 40}
    names_translator = any(map(is_original, labels)) and False in roles
    return len(sides) > 1 or named_file or names_translator


def _same_script(labels: list[Label]) -> bool:
    return len({scripts.guess(label.name) for label in labels}) == 1
