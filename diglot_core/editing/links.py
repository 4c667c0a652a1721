"""Edits a pair's links. Editors name them by spans of text, so tokenisation does not matter."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Literal

import regex
from msgspec import Meta, Struct
from msgspec.structs import replace

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import MAX_TOKENS, SIDES, Link, Pair, Role, Side, Span, Tier
from diglot_core.model.tags import LinkTag, WordTag

_LEMMA = regex.compile(r"[\p{L}\p{M}\p{N} '’.་-]+")
_SIMILARITY = {Tier.SURE: 1.0, Tier.POSSIBLE: 0.0}
"""The similarity stored for an editor's link: a sure one holds anywhere, a possible one not."""
_Cell = tuple[int, int]


class Mark(Struct, frozen=True):
    left: Span
    right: Span
    tier: Literal["sure", "possible"]
    role: Role = Role.CORE
    tag: LinkTag | None = None
    word_tag: WordTag | None = None


class WordSpan(Struct, frozen=True):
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
    """Counts of links, for how well a second editor agrees with the first."""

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


class LinkEdit(Struct, frozen=True):
    """The links and lemmas that an editor saves for a pair."""

    marks: Annotated[list[Mark], Meta(max_length=10 * MAX_TOKENS)]
    lemmas: list[Lemma] = []
    only: Annotated[WordSpan | None, Meta(description="Replace this word's links alone.")] = None

    def applied_to(self, pair: Pair) -> Pair:
        """Returns the edited pair. Links that were left alone keep the model's scores."""
        if not pair.is_paired:
            raise InputError("A sentence with no partner has nothing to be linked to.")
        pair = _with_lemmas(pair, self.lemmas)
        old, marked = _by_cell(pair.links), _by_cell(_links_of(self.marks, pair.sides))
        if self.only:
            return _with_word_relinked(pair, self.only, marked)
        kept = {
            cell: old[cell]
            for cell in old
            if _appearance(old[cell]) == _appearance(marked.get(cell))
        }
        return _with_links(replace(pair, new_words=((), ())), marked | kept)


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


def with_changes_between(before: Pair, after: Pair, current: Pair) -> Pair:
    """Applies to `current` the changes of links and lemmas from `before` to `after`."""
    old, new, links = (_by_cell(_on_tokens(p, current.sides)) for p in (before, after, current))
    for cell in old.keys() | new.keys():
        if cell not in new:
            links.pop(cell, None)
        elif (_appearance(old.get(cell)), cell in old and old[cell].mark) != (
            _appearance(new[cell]),
            new[cell].mark,
        ):
            links[cell] = new[cell]
    lemmas = [
        Lemma(1 if side else 0, token.start, token.lemma)
        for side in SIDES
        for was, token in zip(before.sides[side].tokens, after.sides[side].tokens, strict=True)
        if was.lemma != token.lemma
    ]
    return _with_links(_with_lemmas(current, lemmas), links)


def with_new_words_linked(pair: Pair, draft: Pair) -> Pair:
    """Adds the links of the pair's new words from `draft`, the model's reading of its text."""

    def is_new(link: Link, side: int) -> bool:
        return link.end(side) in pair.new_words[side]

    kept = [k for k in pair.links if k.mark or not any(is_new(k, side) for side in SIDES)]
    ruled = {(side, link.end(side)) for link in kept if link.mark for side in SIDES}
    added = [
        link
        for link in _on_tokens(draft, pair.sides)
        if any(is_new(link, side) for side in SIDES)
        and (link.role or all((side, link.end(side)) not in ruled for side in SIDES))
    ]
    links = _by_cell(added) | _by_cell(kept)
    return replace(pair, links=tuple(links[cell] for cell in sorted(links)), new_words=((), ()))


def _on_tokens(pair: Pair, sides: Sequence[Side]) -> list[Link]:
    """A pair's links, on another tokenisation of the same text."""
    spans = ((link, pair.span_of(link, 0), pair.span_of(link, 1)) for link in pair.links)
    return one_for_each_cell((k for link, *ends in spans for k in place(link, sides, *ends)), sides)


def _links_of(marks: Iterable[Mark], sides: Sequence[Side]) -> list[Link]:
    links: list[Link] = []
    for mark in marks:
        tier, tags = Tier(mark.tier), (str(mark.tag or ""), str(mark.word_tag or ""))
        like = Link(0, 0, 1.0, _SIMILARITY[tier], mark.role, *tags, mark=tier)
        if not (placed := list(place(like, sides, mark.left, mark.right))):
            raise InputError("A link must join words of the pair.")
        links += placed
    return one_for_each_cell(links, sides)


def _by_cell(links: Iterable[Link]) -> dict[_Cell, Link]:
    return {(link.left, link.right): link for link in links}


def _appearance(link: Link | None) -> object:
    """What the grid shows of a link, for telling whether an editor changed it."""
    return link and (link.parts, link.tier, link.role, link.tag, link.word_tag)


def _with_word_relinked(pair: Pair, word: WordSpan, marked: Mapping[_Cell, Link]) -> Pair:
    """Replaces one word's links. Its attached words stay unless it loses a core link."""
    old = _by_cell(pair.links)
    cores = {cell for cell, link in old.items() if word.is_end_of(link, pair) and not link.role}
    kept = {
        cell: link
        for cell, link in old.items()
        if not word.is_end_of(link, pair) or (link.role and cores <= marked.keys())
    }
    settled = {number for number, _ in _touched(pair.sides[word.side], word.span)}
    new_words = [*pair.new_words]
    new_words[word.side] = tuple(n for n in new_words[word.side] if n not in settled)
    return _with_links(replace(pair, new_words=tuple(new_words)), kept | dict(marked))


def _with_links(pair: Pair, links: Mapping[_Cell, Link]) -> Pair:
    """Sets the links. A word with a new link is translated by all its core partners together."""
    old = _by_cell(pair.links)
    cores = [link for link in links.values() if not link.role]
    partners = Counter((side, link.end(side)) for link in cores for side in SIDES)
    given = {(s, k.end(s)) for k in cores if k != old.get((k.left, k.right)) for s in SIDES}

    def phrase(link: Link, side: int) -> float | None:
        word = 1 - side, link.end(1 - side)
        if link.role or word not in given:
            return link.phrases[side]
        return link.similarity if partners[word] > 1 else None

    in_order = (links[cell] for cell in sorted(links))
    return replace(
        pair, links=tuple(replace(k, phrases=(phrase(k, 0), phrase(k, 1))) for k in in_order)
    )


def _with_lemmas(pair: Pair, lemmas: Iterable[Lemma]) -> Pair:
    tokens = [{token.start: token for token in side.tokens} for side in pair.sides]
    for each in lemmas:
        token, lemma = tokens[each.side].get(each.start), each.lemma.strip()
        if not token or not lemma or not _LEMMA.fullmatch(lemma):
            raise InputError(
                "“%(word)s” cannot be the dictionary form of a word here.", word=each.lemma
            )
        tokens[each.side][each.start] = replace(token, lemma=lemma, alternatives=())
    return replace(
        pair, sides=tuple(Side(pair.sides[s].text, tuple(tokens[s].values())) for s in SIDES)
    )


def place(link: Link, sides: Sequence[Side], left: Span, right: Span) -> Iterator[Link]:
    """Copies a link onto every pair of tokens that two spans touch."""
    for i, left_part in _touched(sides[0], left):
        for j, right_part in _touched(sides[1], right):
            yield replace(link, left=i, right=j, parts=(left_part, right_part))


def one_for_each_cell(links: Iterable[Link], sides: Sequence[Side]) -> list[Link]:
    """Joins links between the same two tokens into one. A core, sure link gives the fields."""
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
