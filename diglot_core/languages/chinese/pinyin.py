"""Pinyin as textbooks print it. Start at `syllables`, which `spoken` and `written` build on."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import regex
import rjieba

from diglot_core.languages.base import CACHED_WORDS
from diglot_core.languages.chinese import lexicon, polyphones
from diglot_core.languages.chinese.polyphones import COUNTING, NUMERALS
from diglot_core.languages.chinese.segmenter import is_foreign_name, part_of_speech
from diglot_core.model.pairs import Token
from diglot_core.system.memo import memoised

Syllables = tuple[str, ...]
"""One for each character, and blank for a character with no known reading. 儿 may be r."""

_HAN = regex.compile(r"\p{Han}+")
_LONGEST_CLAUSE = 12
_SUFFIXES = {"儿": "r", "子": "zi", "头": "tou", "里": "li", "上": "shang"}
_BEFORE_CHILD = frozenset("小大幼婴孤女男患胎")
"""After these, 儿 is a syllable of its own."""
_JOINED_TO_WORD_BEFORE = frozenset("儿子们着了过头者性化")
WORDS_OF_THEIR_OWN = frozenset(COUNTING + "不没很太最更我你您他她它的地得是在有也都就还又把被和")
_FIRST_TONE = regex.compile(
    rf"(?<=[第初之周期其{NUMERALS}])一(?![百千万亿])|一(?=[零〇一二三四五六七八九]{{2}}|[月号楼]|年级)"
    rf"|(?<=月)一(?=日)|一(?=点[{NUMERALS}](?!点))|(?<=[{NUMERALS}]点)一"
)
"""Where 一 is an ordinal or a digit, and so keeps its tone."""
_FALLING = lexicon.TONE_MARKS[3]


def syllables(tokens: Sequence[Token], number: int, translation: str = "") -> Syllables:
    """A token's syllables, with the dictionary's tones for 一 and 不. Empty for another script."""
    word = tokens[number].lemma
    if not varies(word):
        return _out_of_context(word)
    pieces, read = _pieces(word), list(_out_of_context(word))
    before = tokens[max(0, number - _LONGEST_CLAUSE) : number]
    after = tokens[number + 1 : number + _LONGEST_CLAUSE]
    for at, piece in enumerate(pieces):
        if polyphones.varies(piece.lemma):
            around = [*before, *pieces[:at]], piece.lemma, [*pieces[at + 1 :], *after]
            is_last = 0 < at == len(pieces) - 1
            read[piece.start] = polyphones.choose(*around, translation, is_last)
    return tuple(read)


def spoken(tokens: Sequence[Token], read: Sequence[Syllables]) -> list[Syllables]:
    """Changes the tones of 一, 不 and 个 in a sentence, and joins 儿 to the word before it."""
    words = [token.lemma if own else "#" for token, own in zip(tokens, read, strict=True)]
    text, flat = "".join(words), [syllable for own in read for syllable in own or ("",)]
    changed, start = [], 0
    for word, own in zip(words, read, strict=True):
        places = range(start, start + len(own))
        changed.append(tuple([_in_speech(text, flat, at, word, start) for at in places]))
        start += len(word)
    return changed


def written(token: Token, read: Syllables, translation: str) -> str:
    """Joins a token's syllables into words: dōngxi, nǚ'ér, hěn cháng, Běijīng."""
    breaks = () if is_foreign_name(token.lemma, token.grammar) else _word_starts(token.lemma)
    text = ""
    for at, syllable in enumerate(read):
        if text and at in breaks:
            text += " "
        elif text and unicodedata.normalize("NFD", syllable).startswith(("a", "o", "e")):
            text += "'"
        text += syllable
    # jieba takes many common nouns for names, so the translation must have a capital too.
    is_name = token.pos == "PROPN" and translation[:1].isupper()
    return text.strip().capitalize() if is_name else text.strip()


def _varies(word: str) -> bool:
    return bool(_HAN.fullmatch(word)) and any(map(polyphones.varies, lexicon.split_word(word)))


varies = memoised(_varies, CACHED_WORDS)


def _read(word: str) -> Syllables:
    if not _HAN.fullmatch(word):
        return ()
    read: list[str] = []
    for piece in lexicon.split_word(word):
        is_suffix = read and len(read) == len(word) - 1 and word[-2] not in _BEFORE_CHILD
        suffix = is_suffix and _SUFFIXES.get(piece)
        read += lexicon.of_word(piece) or [suffix or polyphones.usual(piece)]
    if word == word[0] * 2 and not lexicon.of_word(word) and _pieces(word)[0].pos == "VERB":
        read[1] = lexicon.toneless(read[1])  # 想想
    return tuple(read)


_out_of_context = memoised(_read, CACHED_WORDS)


@lru_cache(CACHED_WORDS)
def _pieces(word: str) -> list[Token]:
    """A word's dictionary words and characters, as tokens with offsets into it."""
    pieces, start = [], 0
    for piece in lexicon.split_word(word):
        tag = rjieba.tag(piece, False)[-1][1]
        pieces.append(Token(start, start + len(piece), piece, part_of_speech(tag), tag))
        start += len(piece)
    return pieces


@lru_cache(CACHED_WORDS)
def _word_starts(word: str) -> frozenset[int]:
    """Where a space goes, since jieba's words are often several to a textbook."""
    if len(word) > 3 and word[0] != word[1] and lexicon.of_word(word):
        parts = lexicon.split_word(word, len(word) - 1)
        return frozenset(accumulate(map(len, parts)) if min(map(len, parts)) > 1 else ())
    pairs = pairwise(_pieces(word))
    return frozenset(b.start for a, b in pairs if not _is_one_word(a.lemma, b.lemma))


def _is_one_word(first: str, second: str) -> bool:
    if second in _JOINED_TO_WORD_BEFORE or not (first + second).strip(NUMERALS):
        return True
    return len(first + second) == 2 and WORDS_OF_THEIR_OWN.isdisjoint(first + second)


def _in_speech(text: str, read: Sequence[str], at: int, word: str, start: int) -> str:
    """The syllable at a place in a sentence, in the word that begins at `start`."""
    character, syllable = text[at], read[at]
    if character not in "一不个儿":
        return syllable
    before, after = text[at - 1 : at] if at else "#", text[at + 1 : at + 2] or "#"
    if character == "个":
        return "ge" if before in COUNTING and (word == "个" or word.endswith("个")) else syllable
    if character == "儿":
        return "r" if word == "儿" and before != "#" and before not in _BEFORE_CHILD else syllable
    if character == "不" and word == "不了" and before != "#":
        return "bu"  # 算不了
    if syllable in ("yi", "bu") or _is_between_repeats(text, at):
        return "yi" if character == "一" else "bu"
    is_falling = after == "个" or _FALLING in unicodedata.normalize(
        "NFD", "".join(read[at + 1 :][:1])
    )
    if character == "不":
        return "bú" if is_falling else "bù"
    # 一 ends a word in 统一 and 唯一, and also in a longer one such as 统一战线.
    ends_word = any(
        start + piece.end == at + 1 > start + piece.start + 1 for piece in _pieces(word)
    )
    if after == "#" or ends_word or before in "统唯单专" or _FIRST_TONE.match(text, at):
        return "yī"
    return "yí" if is_falling else "yì"


def _is_between_repeats(text: str, at: int) -> bool:
    """As in 看一看 and 好不好, but not in 一步一步 or 不知不觉."""
    if not 0 < at < len(text) - 1 or text[at - 1] != text[at + 1] or text[at - 1] in f"#{NUMERALS}":
        return False
    return text[at - 2 : at - 1] != text[at]
