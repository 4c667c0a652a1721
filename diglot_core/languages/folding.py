"""Undoes what typing, scanning and PDFs do to letters. Texts and queries both go through it."""

import re
import unicodedata
from functools import partial

import regex

INVISIBLE = r"\p{Cf}\p{Variation_Selector}"
_INVISIBLE = regex.compile(f"[{INVISIBLE}]")
_LATIN, _CYRILLIC = "aceiopxyABCEHIKMOPTX", "асеіорхуАВСЕНІКМОРТХ"
TO_CYRILLIC = str.maketrans(f"{_LATIN}kY", f"{_CYRILLIC}кУ")
_TO_LATIN = str.maketrans(_CYRILLIC, _LATIN)
_LATIN_LETTER, _CYRILLIC_LETTER = regex.compile(r"\p{Latin}"), regex.compile(r"\p{Cyrillic}")
_LETTERS = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{M}]+")
_RADICALS = str.maketrans(
    "⺁⺇⺎⺏⺐⺒⺓⺟⺠⺢⺩⺫⺬⺮⺯⺰⺶⺼⺽⻁⻂⻄⻅⻆⻈⻉⻊⻋⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
    "厂几兀尣尢巳幺母民氺王目示竹糹纟羊肉臼虎衤西见角讠贝足车長镸长门雨青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
)
"""Radicals that PDFs give in place of characters. NFKC covers only the Kangxi block."""
_STANDARD = re.compile("[а-яёА-ЯЁ\u4e00-\u9fff]+")
_RADICAL = regex.compile("[\u2e80-\u2ef3]")


def is_standard(text: str) -> bool:
    """Whether it has only ASCII, or only Russian letters and common Chinese characters."""
    return text.isascii() or _STANDARD.fullmatch(text) is not None


def normalise(text: str, *, prefer_cyrillic: bool = False) -> str:
    """Drops invisible characters, and replaces compatibility forms and look-alike letters."""
    if is_standard(text):
        return text
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    if _RADICAL.search(text):
        text = text.translate(_RADICALS)
    if _LATIN_LETTER.search(text) and _CYRILLIC_LETTER.search(text):
        text = _LETTERS.sub(partial(_in_one_script, prefer_cyrillic), text)
    return text


def _in_one_script(prefer_cyrillic: bool, found: regex.Match[str]) -> str:
    """Mends Кoшкa, which has a Latin o and a. A word such as iPhoneом stays as it is."""
    letters = unicodedata.normalize("NFD", found[0])
    latin, cyrillic = (len(each.findall(letters)) for each in (_LATIN_LETTER, _CYRILLIC_LETTER))
    if not (latin and cyrillic):
        return found[0]
    options = [(TO_CYRILLIC, _LATIN_LETTER), (_TO_LATIN, _CYRILLIC_LETTER)]
    for table, foreign in options if prefer_cyrillic or cyrillic > latin else options[::-1]:
        if not foreign.search(mended := letters.translate(table)):
            return unicodedata.normalize("NFC", mended)
    return found[0]
