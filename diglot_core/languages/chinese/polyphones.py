"""Chooses the reading of a character that has several, by its translation and its neighbours."""

# ruff: noqa: SIM905
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path

from diglot_core.languages.chinese import lexicon
from diglot_core.languages.cues import ReadingCue, by_translation, read_cues
from diglot_core.model.pairs import Token

NUMERALS = "零〇一二两三四五六七八九十百千万亿"
COUNTING = NUMERALS + "几半这那哪每0123456789"
_EDGE = Token(0, 0, "。", "PUNCT")
_DEGREE = frozenset("很 太 真 最 更 挺 非常 多 这么 那么 不 又 越来越 较 越 极 稍".split())
_AFTER_VERB = frozenset("了着过得起出到在上下满给")
_BEFORE_MUST = frozenset("还 就 也 都 总 可 又 才 必须 一定 先 非 不 只 恐怕 大概 是".split())
_BEFORE_OBTAIN = frozenset("获取赢难心所只博求夺自应一")
_PASSING = frozenset("走穿转越跨掠闪流飞驶跑跳绕划滑飘擦扫回扭侧接递躲挺熬胜盖漫爬拿抢夺背抓")
"""After these, 过 means "across" or "over" and keeps its tone."""
_BEFORE_BECOME = frozenset(
    "称视改变列定分译选评化转换名成作认极更最较尤颇甚大广均约仅之"
) | frozenset(
    "表现 命名 归类 确定 定义 显示 描述 诊断 确诊 任命 理解 解释 划分 转换 升级 评定 誉".split()
)
_SHORT_CLAUSE = 6
_RETURNED = frozenset({"钱", "书", "债", "款", "账", "贷款"})


@cache
def _table() -> dict[str, list[ReadingCue]]:
    return read_cues(Path(__file__).with_name("polyphones.tsv"))


@cache
def usual(character: str) -> str:
    """Its reading as a word of its own, when nothing else is known."""
    return _by_place(character, "usual") or lexicon.of_character(character)


@cache
def readings_of(character: str) -> tuple[str, ...]:
    """All its readings, the usual one first. Empty unless it has several."""
    listed = (cue.reading for cue in _table().get(character, ()))
    found = dict.fromkeys([usual(character), *listed, *lexicon.standard_readings(character)])
    return tuple(found) if len(found) > 1 else ()


def reading_in(character: str, syllable: str) -> str:
    """Which of its readings a syllable is. In a word, the tone may have become neutral."""
    readings, letters = readings_of(character), lexicon.toneless(syllable)
    alike = (each for each in readings if lexicon.toneless(each) == letters)
    return syllable if syllable in readings else next(alike, usual(character))


def varies(character: str) -> bool:
    """Whether `choose` can give more than the usual reading."""
    return len(_table().get(character, ())) > 1


def choose(
    before: Sequence[Token], character: str, after: Sequence[Token], translation: str, is_last: bool
) -> str:
    """`is_last` says that it ends a longer word. `translation` is what the word is linked to."""
    before = [*takewhile(_is_word, reversed(before))]
    after = [*takewhile(_is_word, after)]
    previous, following = (before or [_EDGE])[0], (after or [_EDGE])[0]
    places = {
        "counted": previous.lemma[-1] in COUNTING and (character != "只" or not _acts(following)),
        "degree": previous.lemma in _DEGREE,
        "verb": following.lemma[0] in _AFTER_VERB and following.lemma[1:] in "来去",
        "last": is_last,
    }
    return (
        (translation and by_translation(_table().get(character, ()), translation))
        or _by_grammar(before, character, after, previous, following)
        or next(filter(None, (_by_place(character, p) for p, holds in places.items() if holds)), "")
        or usual(character)
    )


def _by_place(character: str, place: str) -> str:
    return next((cue.reading for cue in _table().get(character, ()) if place in cue.places), "")


def _is_word(token: Token) -> bool:
    return token.is_word


def _acts(token: Token) -> bool:
    return token.lemma[0] in "是有能会要"


def _by_grammar(
    before: Sequence[Token], character: str, after: Sequence[Token], left: Token, right: Token
) -> str | None:
    """`before` and `after` are the rest of the clause, nearest first. `left` and `right` adjoin."""
    match character:
        case "地":
            return "de" if _ends_adverbial(left, right) else None
        case "得":
            return _reading_of_de(left, right)
        case "为":
            return "wéi" if _means_be(before, left, after) else None
        case "还":
            return "huán" if _means_return(before, left, after) else "hái"
        case "过":
            return "guo" if _marks_experience(left, right) else None
        case "了" if left.lemma[-1] in "不得" and left.lemma[:-1] in ("", "不") and before[1:]:
            return "liǎo" if left.lemma == "不" or before[1].pos == "VERB" else None
        case "着" if left.lemma in ("不", "得", "没", "。", "找", "猜", "点", "够"):
            return "zháo"
        case "处" if left.lemma == "所":
            return "chǔ"
    return None


def _ends_adverbial(left: Token, right: Token) -> bool:
    """Whether 地 ends an adverbial, as in 低声地说 but not 这块地 or 扫了地."""
    if left.pos in ("PART", "ADP", "PRON") or left.grammar in ("q", "mq"):
        return False
    if not left.is_word:
        return right.pos == "VERB"  # after a word in quotation marks
    if not right.is_word:  # several adverbials may stand in a row
        return left.pos in ("ADJ", "ADV") or left.grammar in ("i", "l") or len(left.lemma) > 3
    return right.lemma not in ("上", "下", "里", "的", "了")


def _marks_experience(left: Token, right: Token) -> bool:
    """Whether 过 is the ending of 去过, and not "pass" or "too"."""
    if left.lemma[-1] in _PASSING or left.lemma in ("要", "可以", "能", "是", "会", "去年"):
        return False
    if left.pos == "VERB" or left.lemma in "用问来去响当":
        return right.lemma not in ("多", "大", "高", "少", "低")
    # jieba takes many verbs of two characters for nouns.
    is_verb = left.grammar in ("n", "vn", "d") and len(left.lemma) == 2
    return is_verb and right.lemma not in ("了", "多", "大", "高", "少", "低", "着")


def _reading_of_de(left: Token, right: Token) -> str:
    if right.lemma == "了" or left.lemma in _BEFORE_OBTAIN or not left.is_word + right.is_word:
        return "dé"
    has_subject = left.pos in ("PRON", "PUNCT", "PROPN") or left.grammar == "t"
    if right.is_word and (has_subject or left.lemma in _BEFORE_MUST):
        return "dé" if right.lemma[0] in "病奖癌" else "děi"
    return "de"


def _means_be(before: Sequence[Token], left: Token, after: Sequence[Token]) -> bool:
    """Whether 为 is the verb of 称为, 以…为 or 为…所. As "for" it comes before another verb."""
    earlier = {token.lemma for token in before}
    has_verb = len(after) > _SHORT_CLAUSE or any(t.grammar.startswith("v") for t in after)
    return bool(
        left.lemma in _BEFORE_BECOME
        or (not has_verb and any(t.lemma[0].isdigit() for t in after[:1]))
        or ("以" in earlier and left.lemma != "以")
        or (left.pos == "VERB" and earlier & {"将", "把", "被"})
        or any(token.lemma == "所" for token in after[1:3])
        or (
            left.is_word and not has_verb and left.pos not in ("PRON", "ADV") and left.lemma != "是"
        )
    )


def _means_return(before: Sequence[Token], left: Token, after: Sequence[Token]) -> bool:
    """Whether 还 is the verb: it has an object or an ending, where the adverb has a verb."""
    words = [token.lemma for token in after]
    if not words:
        return left.is_word and left.lemma not in ("我", "你", "他", "她")
    if words[0] in ("了", "给", "回", "回去", "回来", "清", "不起", "不上"):
        return words[0] != "给" or "把" in {token.lemma for token in before}
    rest = after[1:] if after[0].pos == "PRON" else after
    is_object = not rest or rest[0].lemma in _RETURNED or rest[-1].lemma in _RETURNED
    return is_object and not any(token.pos in ("VERB", "ADJ", "ADV") for token in rest)
