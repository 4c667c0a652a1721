"""The pinyin of words and characters out of context, from the data of pypinyin and pypinyin-dict.

Words come from CC-CEDICT, which has neutral tones and 儿, and otherwise from pypinyin's own list.
"""

import math
import runpy
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import rjieba
from msgspec import json

from diglot_core.languages.base import CACHED_WORDS

TONE_MARKS = "\u0304\u0301\u030c\u0300"
"""The combining marks of tones 1 to 4."""
_LONGEST_WORD = 8
_USUAL = """
地方 dì fang, 东西 dōng xi, 告诉 gào su, 多少 duō shao, 故事 gù shi, 人家 rén jia, 好处 hǎo chu,
大夫 dài fu, 生意 shēng yi, 本事 běn shi, 大爷 dà ye, 工夫 gōng fu, 琢磨 zuó mo, 大方 dà fang,
结实 jiē shi, 地道 dì dao, 把手 bǎ shou, 出息 chū xi, 裁缝 cái feng, 便宜 pián yi, 起来 qǐ lai,
出来 chū lai, 上头 shàng tou, 不是 bù shì, 不了 bù liǎo, 得了 dé le, 罢了 bà le, 分子 fēn zǐ,
粒子 lì zǐ, 卵子 luǎn zǐ, 尽量 jǐn liàng, 尽快 jǐn kuài, 当天 dàng tiān, 当晚 dàng wǎn,
教会 jiào huì, 恶心 ě xin, 花儿 huā r, 猫儿 māo r, 猴儿 hóu r, 空地 kòng dì, 背着 bēi zhe,
倒数 dào shǔ, 较差 jiào chà, 所长 suǒ zhǎng, 调配 diào pèi, 下调 xià tiáo, 拜拜 bái bái,
盛装 shèng zhuāng, 差事 chāi shi, 卷子 juàn zi, 好学 hào xué, 大都 dà dōu, 都会 dōu huì,
摆设 bǎi she, 铺盖 pū gai, 分量 fèn liàng, 转动 zhuàn dòng, 看好 kàn hǎo, 为人 wéi rén,
伺候 cì hou, 宝宝 bǎo bao, 两边 liǎng biān
"""
"""The commoner reading of words for which dictionaries give several."""
_TWO_WORDS = "一行", "一只", "着了", "了了"
"""More often two words that meet than the one that CC-CEDICT lists."""


def _pypinyin_table(name: str) -> Any:
    """Read as data, since pypinyin itself would keep 50 MB of lists."""
    path = distribution("pypinyin").locate_file(f"pypinyin/{name}.json")
    return json.decode(Path(str(path)).read_bytes())


@cache
def _characters() -> dict[str, str]:
    """Each one's commonest reading."""
    listed = _pypinyin_table("pinyin_dict").items()
    return {chr(int(code)): sys.intern(readings.partition(",")[0]) for code, readings in listed}


@cache
def _words() -> dict[str, str]:
    """Each word's syllables, with spaces between them."""
    # Made anew, or its strings would pin the memory of the lists that they were read among.
    return json.decode(json.encode(_read_words()), type=dict[str, str])


def _read_words() -> dict[str, str]:
    second = _pypinyin_table("phrases_dict")
    # pypinyin's own entries have no neutral tones, so only its idioms are taken.
    words = {w: " ".join([each[0] for each in options]) for w, options in second.items() if w[3:]}
    for part in range(3):
        # Run and not imported, so that its bulky lists are freed.
        module = runpy.run_module(f"pypinyin_dict.phrase_pinyin_data.cc_cedict_{part}")
        for word, options in module["phrases_dict"].items():
            is_settled = sum(map(len, options)) == len(options)
            read = [each[0] for each in options] if is_settled else _choose(word, options, second)
            words[word] = " ".join(read).replace(" er", " r") if "儿" in word else " ".join(read)
        module["phrases_dict"].clear()  # the module's function keeps its globals alive
    usual = (entry.strip().split(" ", 1) for entry in _USUAL.split(","))
    return {word: read for word, read in words.items() if word not in _TWO_WORDS} | dict(usual)


def _choose(
    word: str, options: Sequence[Sequence[str]], second: Mapping[str, Sequence[Sequence[str]]]
) -> list[str]:
    """Of each character's readings in a word, takes the one that pypinyin gives."""
    wanted = [each[0] for each in second[word]] if word in second else [*map(of_character, word)]
    if word[-1] == "子":
        wanted[-1] = "zi"
    return [one if one in all_ else all_[0] for one, all_ in zip(wanted, options, strict=True)]


def of_word(word: str) -> list[str] | None:
    """The syllables of a word of two characters or more, if a dictionary has it."""
    return listed.split() if (listed := _words().get(word)) else None


def of_character(character: str) -> str:
    """Its commonest reading, or an empty string if it has none."""
    return _characters().get(character, "")


def toneless(syllable: str) -> str:
    bare = unicodedata.normalize("NFD", syllable).translate(dict.fromkeys(map(ord, TONE_MARKS)))
    return unicodedata.normalize("NFC", bare)


def standard_readings(character: str) -> list[str]:
    """Its readings in 通用规范汉字字典, which leaves out the archaic ones."""
    from pypinyin_dict.pinyin_data.ktghz2013 import pinyin_dict

    return listed.split(",") if (listed := pinyin_dict.get(ord(character))) else []


@lru_cache(CACHED_WORDS)
def split_word(word: str, longest: int = _LONGEST_WORD) -> tuple[str, ...]:
    """Divides a word into the fewest dictionary words and characters: 长 时间."""
    best: list[tuple[int, float, tuple[str, ...]]] = [(0, 0, ())]
    words = _words()
    for end in range(1, len(word) + 1):
        options = []
        for start in range(max(0, end - longest), end):
            if len(piece := word[start:end]) == 1 or piece in words:
                count, rarity, pieces = best[start]
                rarity -= math.log(1 + rjieba.suggest_freq(piece))
                options.append((count + 1, rarity, (*pieces, piece)))
        best.append(min(options))
    return best[-1][2]
