"""Marks links as core or attached, and tags them, in any language with parts of speech."""

from collections.abc import Sequence

from msgspec.structs import replace

from diglot_core.index.pair_view import FUNCTION_WORDS
from diglot_core.model.pairs import SIDES, Link, Role, Side, Token
from diglot_core.model.tags import LinkTag, WordTag

_ALIKE = 0.7
_WORD_TAGS = {"ADP": WordTag.PREPOSITION, "SCONJ": WordTag.CLAUSE, "DET": WordTag.DETERMINER}


def is_content(token: Token) -> bool:
    return token.is_word and token.pos not in FUNCTION_WORDS


def attached(link: Link, side: int, tag: LinkTag, word_tag: str) -> Link:
    return replace(link, role=Role(side + 1), tag=tag.value, word_tag=str(word_tag))


def moved(link: Link, side: int, token: int) -> Link:
    left, right = (link.left, token) if side else (token, link.right)
    return Link(left, right, link.probability, link.similarity)


def place(link: Link) -> tuple[int, int]:
    return link.left, link.right


def assign_roles(sides: Sequence[Side], links: Sequence[Link]) -> list[Link]:
    by_end: list[dict[int, list[Link]]] = [{}, {}]
    for link in links:
        for side in SIDES:
            by_end[side].setdefault(link.end(side), []).append(link)
    judged = (_with_role(link, sides, by_end) for link in links)
    return [link for link in judged if link]


def _with_role(
    link: Link, sides: Sequence[Side], by_end: list[dict[int, list[Link]]]
) -> Link | None:
    ends = [sides[side].tokens[link.end(side)] for side in SIDES]
    tag = LinkTag.SEMANTIC if all(map(is_content, ends)) else LinkTag.FUNCTION
    for side in SIDES if link.phrases == (None, None) else ():
        word, partner = ends[side], ends[1 - side]
        # The partner's better translations in this pair.
        rivals = [
            rival
            for rival in by_end[1 - side][link.end(1 - side)]
            if rival is not link
            and is_content(token := sides[side].tokens[rival.end(side)])
            and token.lemma != word.lemma
            and (not is_content(word) or rival.similarity > link.similarity)
        ]
        if word.pos == "PRON" and partner.pos == "VERB" and rivals:
            return None  # the translator added it: люблю, 我爱
        if rivals and is_content(partner) and (not is_content(word) or word.pos == "DET"):
            link = replace(link, similarity=0.0)  # not a translation out of context
            return attached(link, side, LinkTag.GRAMMATICAL, _WORD_TAGS.get(word.pos, ""))
        is_extra = rivals and is_content(word) and len(by_end[side][link.end(side)]) == 1
        if is_extra and link.parts == (None, None):
            tag = LinkTag.CONTEXTUAL
    kinds = {end.pos for end in ends}
    if "PRON" in kinds and kinds & {"NOUN", "PROPN"} and link.similarity < _ALIKE:
        link = replace(link, similarity=0.0)  # a pronoun stands for a noun only in context
    return replace(link, tag=tag.value)
