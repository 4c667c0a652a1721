"""Cuts a run of simplified characters into words: jieba's, with names and verbs made whole."""

from collections.abc import Iterator
from itertools import groupby

import regex
import rjieba

Word = tuple[str, str]
"""A word and its jieba tag."""

_SYLLABLES = frozenset(
    "阿埃艾爱安昂奥澳敖巴芭拔白柏拜班邦保堡鲍北贝本比彼毕碧宾别波玻伯勃博泊卜布采策查察柴昌彻"
    "茨慈次聪达大戴代黛丹但当道德得登邓狄迪笛底地蒂第帝蒂丁东杜都敦顿多朵厄俄鄂额恩尔耳法凡范"
    "方菲斐费芬丰冯佛夫福弗芙伏甫辅富盖甘冈高戈哥格葛各根贡古顾圭果哈海罕汉翰杭豪赫黑亨洪胡华"
    "怀惠霍基吉季济姬加伽嘉迦贾佳杰捷金津京卡喀凯坎康考柯科可克肯孔寇库夸奎昆拉腊莱来赖兰蓝朗"
    "劳勒乐雷蕾累黎里理李利立力丽莉历连廉良列烈廖林琳麟灵留柳琉龙隆卢鲁露路吕略伦仑罗萝洛络玛"
    "马麦迈曼芒毛茅梅美门蒙孟米密弥敏明缪摩莫墨默姆木穆慕那娜纳拿乃奈南瑙内嫩能妮尼涅聂宁纽农"
    "努奴诺欧帕派潘庞培佩彭蓬皮匹品平泼珀坡普浦齐奇契琪恰钱强乔切钦琴琼丘邱让热日荣茹瑞若撒萨"
    "塞赛桑瑟森沙莎山珊尚绍舍申沈什诗施史士舒朔司斯思丝松苏索梭塔太泰坦汤唐陶特腾提梯惕铁廷亭"
    "通铜图土吐托陀妥脱娃瓦万汪旺威韦维薇魏卫温文翁沃乌伍武西希锡悉夏霞仙先香肖歇谢辛欣新兴休"
    "修叙逊雅亚娅延扬耶叶伊依以易因茵音英尤犹约泽曾扎札詹珍芝治兹孜卓佐祖"
    "缅辽霸汀丢妄浮荷稣"
)
"""The characters that foreign names are written in."""
_NEVER_FIRST = frozenset(
    "大得地第都当道但方各可来那能让日太先新以因曾别比本多门内次代连拿提高易约强士脱理立力朵匹派丢"
)
_NEVER_LAST = frozenset(
    "大得地第都当道但方各可来那能让日太先新以因曾别比本门内次代连拿提高易约强爱脱理立力朵匹"
    "里派丢留通修白黑累盖吐"
)
"""At the edge of a name, these are more often words of their own."""
_RARE, _COMMON = 20, 500
"""Frequencies in jieba's dictionary. Many of its rare entries are not real words."""
_LONGEST_NAME = 6
"""A longer run is likely to be several names, which only their links can tell apart."""
_CHINESE_NAME = regex.compile(
    "[王李张刘陈杨黄赵吴周徐孙朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭肖田董袁潘蒋蔡余杜叶程苏魏吕丁"
    "沈姚卢姜崔钟谭陆汪范金廖贾夏韦邹孟熊秦邱江尹薛闫雷侯史陶黎贺顾毛郝龚邵钱严武戴莫孔汤朴申]"
    "[^说道问的是在也就了着和对把不上下里]{1,2}"
)
COMPLEMENT = regex.compile("[上下进出回过][来去]|起来|[到进出回开]")
"""What follows a verb to give its direction or result: 走到, 走过来."""
_TAKES_NO_COMPLEMENT = frozenset("是有要会能让使该敢肯愿请叫像去来到没可得需算")
_NAME_TAGS = "nr", "ns"
_POS = {
    "n": "NOUN", "nr": "PROPN", "nrt": "PROPN", "nrfg": "PROPN", "ns": "PROPN", "nt": "PROPN",
    "s": "NOUN", "t": "NOUN", "j": "NOUN", "f": "ADP", "v": "VERB", "vn": "NOUN", "a": "ADJ",
    "b": "ADJ", "z": "ADJ", "zg": "ADV", "d": "ADV", "m": "NUM", "q": "NOUN", "r": "PRON",
    "p": "ADP", "c": "CCONJ", "u": "PART", "y": "PART", "k": "PART", "e": "INTJ", "o": "INTJ",
}  # fmt: skip


def segment(run: str) -> list[Word]:
    return _with_complements(_with_foreign_names(_known_words(run)))


def part_of_speech(tag: str) -> str:
    return _POS.get(tag) or _POS.get(tag[0], "X")


def is_foreign_name(word: str, tag: str) -> bool:
    is_long = len(word) > 2 or (len(word) == 2 and rjieba.suggest_freq(word) < _COMMON)
    return is_long and tag.startswith(_NAME_TAGS) and _SYLLABLES.issuperset(word)


def _known_words(run: str) -> Iterator[Word]:
    """jieba's guess at an unknown word often includes a neighbour, so only Chinese names stay."""
    for word, tag in rjieba.tag(run):
        is_name = tag == "nr" and _CHINESE_NAME.fullmatch(word) and not _SYLLABLES.issuperset(word)
        if is_name or len(word) == 1:
            yield word, tag
        elif not rjieba.has_word(word):
            yield from rjieba.tag(word, False)
        elif tag == "nr" and _is_glued(word):
            yield from (*rjieba.tag(word[0]), *rjieba.tag(word[1:]))
        else:
            yield word, tag


def _is_glued(name: str) -> bool:
    """Whether a name in the dictionary is really a character before a word: 地大喊."""
    return (
        len(name) > 2
        and rjieba.suggest_freq(name) < _RARE < rjieba.suggest_freq(name[1:])
        and rjieba.has_word(name[1:])
        and not _SYLLABLES.issuperset(name[1:])
    )


def _with_foreign_names(words: Iterator[Word]) -> Iterator[Word]:
    """Joins the pieces of a name that the dictionary lacks: 瓦列, 奴 and 哈."""
    for is_piece, group in groupby(words, _is_piece):
        pieces = list(group)
        start, end = 0, len(pieces) if is_piece else 0
        while start < end and pieces[start][0] in _NEVER_FIRST:
            start += 1
        while start < end and pieces[end - 1][0] in _NEVER_LAST:
            end -= 1
        name = "".join(text for text, _ in pieces[start:end])
        if end - start > 1 and len(name) <= _LONGEST_NAME and _is_name(name):
            pieces[start:end] = [(name, "nrt")]
        yield from pieces


def _is_piece(word: Word) -> bool:
    text, tag = word
    limit = _COMMON if tag.startswith(_NAME_TAGS) else _RARE
    return _SYLLABLES.issuperset(text) and (len(text) == 1 or rjieba.suggest_freq(text) < limit)


def _is_name(name: str) -> bool:
    """Two such characters can meet by chance, so jieba must also take them for a name."""
    return len(set(name)) > 2 or (len(guess := rjieba.tag(name)) == 1 and guess[0][1][0] == "n")


def _with_complements(words: Iterator[Word]) -> list[Word]:
    """Joins a short verb and its complement, which together translate one verb."""
    found: list[Word] = []
    for text, tag in words:
        verb, verb_tag = found[-1] if found else ("", "")
        if (
            (len(verb), verb_tag) == (1, "v")
            and verb not in _TAKES_NO_COMPLEMENT
            and COMPLEMENT.fullmatch(text)
            and (len(text) > 1 or rjieba.has_word(verb + text))
        ):
            found[-1] = verb + text, "v"
        else:
            found.append((text, tag))
    return found
