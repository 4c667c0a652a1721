"""Pinyin for a word among its neighbours. pypinyin knows words, and these rules add the grammar."""

from collections.abc import Sequence
from typing import Any

import regex

from diglot_core.languages.base import CACHED_WORDS
from diglot_core.model.pairs import Token
from diglot_core.system.memo import memoised

_HAN = regex.compile(r"\p{Han}+")
_EDGE = Token(0, 0, "。", "PUNCT")
_DEGREE_ADVERBS = frozenset(
    {"很", "太", "真", "最", "更", "挺", "非常", "多", "这么", "那么", "不", "又", "越来越", "较"}
)
_BEFORE_MUST = frozenset({"还", "就", "也", "都", "总", "可", "又", "才", "必须", "一定", "先"})
_NUMERALS = "一二两三四五六七八九十几这那哪每"
_AS_ADJECTIVES = {"长": "cháng", "重": "zhòng", "难": "nán", "干": "gān", "空": "kōng"}
_VARYING = frozenset({*_AS_ADJECTIVES, *"地得过只还"})
"""The last characters of the words whose reading can depend on their neighbours."""
_ALONE = {"教": "jiāo", "干": "gàn", "弹": "tán", "为": "wèi", "倒": "dào", "谁": "shéi"}
"""How these are read as words of their own, where pypinyin gives the reading of compounds."""
_BEFORE_OBTAIN = frozenset("获取赢难心所不只博求夺自应一了")
"""After these, 得 is dé. After any other first character it is de: 觉得, 变得."""


def _blanks(unknown: str) -> Any:
    """pypinyin takes a list here, though its annotations allow only a string."""
    return [""] * len(unknown)


def _read(word: str) -> tuple[str, ...]:
    """One syllable for each character, blank where unknown. Empty for another script."""
    from pypinyin import Style, lazy_pinyin  # its tables take 50 MB

    if not _HAN.fullmatch(word):
        return ()
    read = lazy_pinyin(word, Style.TONE, errors=_blanks)
    if word in _ALONE:
        read = [_ALONE[word]]
    elif len(word) > 1 and word[1] == "得" and word[0] not in _BEFORE_OBTAIN:
        read[1] = "de"
    elif len(word) > 2 and word[-1] == "地" and word[-2] == word[-3]:
        read[-1] = "de"  # 慢慢地
    elif word[1:] == "只" and word[0] in _NUMERALS:
        read[-1] = "zhī"
    elif word.startswith("第一"):
        read[1] = "yī"  # an ordinal keeps its tone
    return tuple(read)


of_word = memoised(_read, CACHED_WORDS)


def varies(word: str) -> bool:
    return word[-1:] in _VARYING


def syllables(tokens: Sequence[Token], number: int) -> tuple[str, ...]:
    word = tokens[number].lemma
    if not varies(word):
        return of_word(word)
    before = tokens[number - 1] if number else _EDGE
    after = tokens[number + 1] if number + 1 < len(tokens) else _EDGE
    if len(word) == 1 and (syllable := _among(before, word, after)):
        return (syllable,)
    if word[-1] in _AS_ADJECTIVES and (word[:-1] or before.lemma) in _DEGREE_ADVERBS:
        return (*of_word(word)[:-1], _AS_ADJECTIVES[word[-1]])
    return of_word(word)


def _among(before: Token, character: str, after: Token) -> str | None:
    """The reading of a character that stands alone, where its neighbours decide it."""
    match character:
        case "地" if _ends_adverbial(before, after):
            return "de"
        case "得" if _means_must(before, after):
            return "děi"
        case "得" if before.is_word and after.lemma != "了" and before.lemma != "不":
            return "de"
        case "过" if before.pos == "VERB":
            return "guo"
        case "只" if before.lemma[-1] in _NUMERALS and after.pos != "VERB":
            return "zhī"
        case "还" if after.lemma in ("了", "书", "钱") or (before.is_word and not after.is_word):
            return "huán"
        case "长" if after.lemma == "的" or (not after.is_word and before.pos != "VERB"):
            return "cháng"
    return None


def _ends_adverbial(before: Token, after: Token) -> bool:
    """Whether 地 ends an adverbial, as in 低声地说 but not 这块地 or 扫了地."""
    if before.pos in ("PUNCT", "PART", "ADP", "PRON") or before.grammar in ("q", "mq"):
        return False
    return after.is_word and after.lemma not in ("上", "下", "里", "的", "了")


def _means_must(before: Token, after: Token) -> bool:
    has_subject = before.pos in ("PRON", "PUNCT") or before.grammar == "t"
    is_followed = after.is_word and after.lemma != "了"
    return is_followed and (has_subject or before.lemma in _BEFORE_MUST)
