"""Parses CEFR and HSK levels in their many spellings."""

import re
import unicodedata

from diglot_core.levels import Level

# Russian lists type A1 in Cyrillic, and Chinese ones write 三级.
_SPELLINGS = str.maketrans("авс一二三四五六七八九–—~至", "abc123456789----")
_CEFR = re.compile(r"(?:cefr)?([abc])([12])(?:\.\d|\+)?(?:-[abc][12])?")
_NUMBER = re.compile(
    r"(?:(?P<new>n|new|newest|新|hsk3\.0)|(?P<old>o|old|旧|hsk2\.0))?-?(?P<hsk>hsk)?-?"
    r"第?(?P<step>[1-9])(?:-9)?级?"
)
_IN_TITLE = re.compile(
    r"(?<![^\W_])(?:[abcавс][12]|hsk[ _-]?[1-9])(?![^\W_]|\.\d)|[一二三四五六]级", re.I
)
_OLD = " (2.0)"
_ADVANCED = 7


def parse_level(cell: str, *, is_hsk: bool = False, old_hsk: bool = False) -> Level | None:
    """Returns a cell's lowest level. For n4,o3 it is HSK 3.0's, or with `old_hsk` HSK 2.0's."""
    text = re.sub(r"[\s_:\[\]\"']", "", unicodedata.normalize("NFKC", cell).casefold())
    found = [_one(piece, is_hsk) for piece in re.split("[,;/|、]", text) if piece]
    levels = [level for level in found if level]
    if not levels or len(levels) < len(found):
        return None
    return min(levels, key=lambda level: (is_old(level) != old_hsk, level))


def level_in_title(title: str) -> str:
    """The part of a file's or sheet's name that gives its level: A1 in ru-A1. Empty if unclear."""
    if parse_level(title):
        return title
    named = {found.casefold() for found in _IN_TITLE.findall(title)}
    return named.pop() if len(named) == 1 else ""


def is_old(level: Level) -> bool:
    return level.name.endswith(_OLD)


def _one(text: str, is_hsk: bool) -> Level | None:
    text = re.sub("level|уровень", "", text).translate(_SPELLINGS)
    if cefr := _CEFR.fullmatch(text):
        letter, half = cefr.groups()
        return Level(2 * "abc".index(letter) + int(half), letter.upper() + half)
    number = _NUMBER.fullmatch(text)
    if not number:
        return None
    step = int(number["step"])
    if not (is_hsk or number["new"] or number["old"] or number["hsk"]):
        return Level(step, str(step))
    if number["old"]:
        return Level(step, f"HSK {step}{_OLD}")
    return Level(_ADVANCED, "HSK 7–9") if step >= _ADVANCED else Level(step, f"HSK {step}")
