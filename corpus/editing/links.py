"""Links as editors see them: between two spans of text, whatever its tokens."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Literal

import regex
from msgspec import Meta, Struct
from msgspec.structs import replace

from corpus.errors import InputError
from corpus.tags import LinkTag, WordTag
from corpus.types import MAX_TOKENS, SIDES, Link, Pair, Role, Side, Span, Tier

_LEMMA = regex.compile(r"[\p{L}\p{M}\p{N} '’.་-]+")
_SIMILARITY = {Tier.SURE: 1.0, Tier.POSSIBLE: 0.0}
"""An editor's sure link says that the words are alike anywhere, and a possible one does not."""


class Mark(Struct, frozen=True):
    left: Span
    right: Span
    tier: Literal["sure", "possible"]
    role: Role = Role.CORE
    tag: LinkTag | None = None
    word_tag: WordTag | None = None


class Word(Struct, frozen=True):
    side: Literal[0, 1]
    span: Span

    def is_end_of(self, link: Link, pair: Pair) -> bool:
        start, end = pair.span_of(link, self.side)
        return start < self.span[1] and self.span[0] < end


class Lemma(Struct, frozen=True):
    side: Literal[0, 1]
    start: int
    """Where the token starts, in code points."""
    lemma: Annotated[str, Meta(max_length=100)]


class Agreement(Struct, frozen=True):
    """Of a second editor's links with the first one's."""

    shared: int = 0
    first: int = 0
    second: int = 0

    @classmethod
    def between(cls, first: Pair, second: Pair) -> "Agreement":
        old, new = ({(link.left, link.right) for link in pair.links} for pair in (first, second))
        return cls(len(old & new), len(old), len(new))

    def __add__(self, other: "Agreement") -> "Agreement":
        return Agreement(
            self.shared + other.shared, self.first + other.first, self.second + other.second
        )

    @property
    def percentages(self) -> tuple[float, ...]:
        """The first editor's precision, recall and F, with the second as the reference."""
        wholes = self.first, self.second, (self.first + self.second) / 2
        return tuple(100 * self.shared / whole if whole else 100.0 for whole in wholes)


class Linking(Struct, frozen=True):
    """What an editor says of a pair's words."""

    marks: Annotated[list[Mark], Meta(max_length=10 * MAX_TOKENS)]
    lemmas: list[Lemma] = []
    only: Annotated[Word | None, Meta(description="Replace this word's links alone.")] = None

    def applied_to(self, pair: Pair) -> Pair:
        return _with_marks(_with_lemmas(pair, self.lemmas), self.marks, self.only)


def marks_of(pair: Pair) -> list[Mark]:
    return [
        Mark(
            pair.span_of(link, 0),
            pair.span_of(link, 1),
            "sure" if link.tier == Tier.SURE else "possible",
            link.role,
            LinkTag(link.tag) if link.tag else None,
            WordTag(link.word_tag) if link.word_tag else None,
        )
        for link in pair.links
    ]


def _with_marks(pair: Pair, marks: Iterable[Mark], only: Word | None = None) -> Pair:
    """In place of all its links, or of one word's."""
    links: list[Link] = []
    for mark in marks:
        tier, tags = Tier(mark.tier), (str(mark.tag or ""), str(mark.word_tag or ""))
        like = Link(0, 0, 1.0, _SIMILARITY[tier], mark.role, *tags, mark=tier)
        if not (placed := list(place(like, pair.sides, mark.left, mark.right))):
            raise InputError("A link must join words of the pair.")
        links += placed
    new = _with_phrases(one_for_each_cell(links, pair.sides))
    cells = {(link.left, link.right) for link in new}
    kept = [
        link
        for link in pair.links
        if only and not only.is_end_of(link, pair) and (link.left, link.right) not in cells
    ]
    return replace(pair, links=tuple(sorted([*kept, *new], key=lambda k: (k.left, k.right))))


def _with_lemmas(pair: Pair, lemmas: Iterable[Lemma]) -> Pair:
    tokens = [{token.start: token for token in side.tokens} for side in pair.sides]
    for each in lemmas:
        token, lemma = tokens[each.side].get(each.start), each.lemma.strip()
        if not token or not lemma or not _LEMMA.fullmatch(lemma):
            raise InputError(f"“{each.lemma}” cannot be the dictionary form of a word here.")
        tokens[each.side][each.start] = replace(token, lemma=lemma, alternatives=())
    return replace(
        pair, sides=tuple(Side(pair.sides[s].text, tuple(tokens[s].values())) for s in SIDES)
    )


def place(link: Link, sides: Sequence[Side], left: Span, right: Span) -> Iterator[Link]:
    """Copies of a link, between all the tokens that two spans touch."""
    for i, left_part in _touched(sides[0], left):
        for j, right_part in _touched(sides[1], right):
            yield replace(link, left=i, right=j, parts=(left_part, right_part))


def one_for_each_cell(links: Iterable[Link], sides: Sequence[Side]) -> list[Link]:
    """Links to several characters of one token become one. A core, sure link leads."""
    pair, cells = Pair((sides[0], sides[1])), dict[tuple[int, int], Link]()
    for link in sorted(links, key=lambda k: (k.left, k.right, k.role, k.tier != Tier.SURE)):
        lead = cells.setdefault((link.left, link.right), link)
        if lead is not link and lead.role == link.role:
            ends = [(*pair.span_of(lead, s), *pair.span_of(link, s)) for s in SIDES]
            left, right = ((min(edges), max(edges)) for edges in ends)
            cells[link.left, link.right] = next(place(lead, sides, left, right))
    return list(cells.values())


def _touched(side: Side, span: Span) -> Iterator[tuple[int, Span | None]]:
    for number, token in enumerate(side.tokens):
        part = max(span[0], token.start), min(span[1], token.end)
        if part[0] < part[1]:
            yield number, None if part == (token.start, token.end) else part


def _with_phrases(links: Sequence[Link]) -> tuple[Link, ...]:
    """All the core words that an editor links to one word are its translation together."""
    cores = Counter((side, link.end(side)) for link in links if not link.role for side in SIDES)

    def phrase(link: Link, side: int) -> float | None:
        has_company = not link.role and cores[1 - side, link.end(1 - side)] > 1
        return link.similarity if has_company else None

    return tuple(replace(link, phrases=(phrase(link, 0), phrase(link, 1))) for link in links)
