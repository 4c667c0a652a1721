"""Reads the translations of all the tokens of a batch off its links.

PairView does the same for one pair, and explains the rules. A test holds the two equal.
"""

from array import array
from collections.abc import Sequence

import numpy as np

from diglot_core.index.columns.arrays import (
    Array,
    best_of_each,
    changes,
    field_of,
    firsts,
    flags,
    owners,
    ranges,
)
from diglot_core.index.columns.chunks import (
    SIMILARITY_SHIFT,
    SIMILARITY_ZERO,
    STRONG,
    LinkMark,
    TokenKind,
)
from diglot_core.index.columns.tokens import BatchTokens, class_number
from diglot_core.index.pair_view import (
    BEYOND_DOUBT,
    FRAGMENT_MARGIN,
    STRONG_PROBABILITY,
    VOUCHED,
    Clue,
)
from diglot_core.model.pairs import DOUBTFUL_PAIR, SIDES, SURE_PROBABILITY, Link, Pair, Role, Tier

_NEITHER = None, None
_MARKS = {None: 0, Tier.UNLINKED: 1, Tier.POSSIBLE: 1, Tier.SURE: 2}
"""The values of LinkMark."""
_UNKNOWN, _NAME = class_number("X"), class_number("PROPN")


class LinkReader:
    """Gathers links, pair by pair."""

    def __init__(self) -> None:
        self.links: list[Link] = []
        self.numbers = array("d")
        self.unusual: dict[int, Link] = {}
        """By their place in `links`, the few that have a part, a phrase or a mark."""

    def read(self, pair: Pair) -> None:
        for number, link in enumerate(pair.links, len(self.links)):
            self.numbers.extend(
                (link.left, link.right, link.probability, link.similarity, link.role)
            )
            if link.parts != _NEITHER or link.phrases != _NEITHER or link.mark:
                self.unusual[number] = link
        self.links += pair.links


class BatchLinks:
    """All the links of a batch. What differs by side has a row for each side."""

    def __init__(self, read: LinkReader, pairs: Sequence[Pair], tokens: Sequence[BatchTokens]):
        self.tokens, self.links = tokens, read.links
        self.pair = owners(np.array([len(pair.links) for pair in pairs], np.int64))
        *ends, self.probability, self.similarity, role = np.reshape(read.numbers, (-1, 5)).T.copy()
        self.places = [tokens[s].first[self.pair] + ends[s].astype(np.int64) for s in SIDES]
        rows, unusual, shape = list(read.unusual), read.unusual.values(), (len(SIDES), len(role))
        self.parts = np.zeros(shape, np.int64)
        """A number for the span of the linked part, or 0."""
        spans = [p[0] << 32 | p[1] if p else 0 for link in unusual for p in link.parts]
        self.parts[:, rows] = np.array(spans, np.int64).reshape(-1, 2).T
        self.phrases = np.full(shape, np.nan)
        similarities = [np.nan if p is None else p for link in unusual for p in link.phrases]
        self.phrases[:, rows] = np.reshape(similarities, (-1, 2)).T
        self.mark = np.zeros(len(role), np.int64)
        self.mark[rows] = [_MARKS[link.mark] for link in unusual]
        is_edited = field_of(pairs, "links_edit", bool)[self.pair] & (self.similarity >= 1)
        self.mark[is_edited & (self.mark == LinkMark.SURE)] = LinkMark.VOUCHED
        is_trusted = field_of(pairs, "confidence", float)[self.pair] >= DOUBTFUL_PAIR
        self.is_core: Array = (is_trusted | (self.mark > 0)) & (role == Role.CORE)


class CoreLinks:
    """The core links from one side's tokens to words, in the order of those tokens."""

    def __init__(self, links: BatchLinks, side: int) -> None:
        self.tokens, self.others = links.tokens[side], links.tokens[1 - side]
        rows = np.flatnonzero(links.is_core & self.others.is_word[links.places[1 - side]])
        rows = rows[np.argsort(links.places[side][rows], kind="stable")]
        self.links, self.rows = links.links, rows
        """All the batch's links, and the places of these among them."""
        self.here, self.there = links.places[side][rows], links.places[1 - side][rows]
        self.own_part, self.part = links.parts[side][rows], links.parts[1 - side][rows]
        self.probability, self.mark = links.probability[rows], links.mark[rows]
        self._similarity, phrases = links.similarity[rows], np.nan_to_num(links.phrases[:, rows])
        self._own_phrase = phrases[side]
        self.similarity_in_phrase = np.select([*(phrases != 0)], [*phrases], self._similarity)
        size = len(self.tokens.pair)
        self.of_token = np.bincount(self.here, minlength=size)
        """For each place, how many of these links it has."""
        self._is_claim = self.tokens.kind[self.here] != TokenKind.FUNCTION
        self.claims = np.bincount(self.there[self._is_claim], minlength=len(self.others.pair))
        """For each place on the other side, how many content words are linked to it."""
        in_phrase = ~np.isnan(links.phrases[1 - side][rows])
        several = np.flatnonzero(self.of_token[self.here] > 1)
        scores = self.probability[several] / 2 + self._similarity[several]
        is_best = flags(len(rows), several[best_of_each(self.here[several], scores)])
        is_best |= self.of_token[self.here] == 1
        self._is_chosen = np.where(flags(size, self.here[in_phrase])[self.here], in_phrase, is_best)
        self.chosen = np.flatnonzero(self._is_chosen)
        """The rows that make their tokens' translations."""

    def evidence_of_tokens(self) -> Array:
        """For each of `chosen`, the evidence of its token's translation."""
        rows, starts = self.chosen, changes(self.here[self.chosen])
        owner, first = np.cumsum(starts) - 1, rows[starts]
        sizes, marks = np.bincount(owner), self.mark[rows]
        is_strong = np.where(
            flags(len(first), owner[marks > 0]),
            ~flags(len(first), owner[marks == LinkMark.POSSIBLE]),
            np.bincount(owner, self.probability[rows]) / sizes >= STRONG_PROBABILITY,
        )
        mean = np.bincount(owner, self.similarity_in_phrase[rows]) / sizes
        mean[is_strong & flags(len(first), owner[marks == LinkMark.VOUCHED])] = VOUCHED
        evidence: Array = self.evidence_alone(first)
        is_phrase = sizes > 1
        clues = self._clues(first[is_phrase], together=True)
        evidence[is_phrase] = _evidence(is_strong[is_phrase], mean[is_phrase], clues)
        of_links: Array = evidence[owner]
        return of_links

    def evidence_alone(self, rows: Array) -> Array:
        """The evidence of each of these links as a translation by itself."""
        marks, similarity = self.mark[rows], self._similarity[rows]
        is_likely = self.probability[rows] >= STRONG_PROBABILITY
        is_strong = np.where(marks > 0, marks > LinkMark.POSSIBLE, is_likely)
        is_strong &= self._own_phrase[rows] <= similarity + FRAGMENT_MARGIN
        similarity[marks == LinkMark.VOUCHED] = VOUCHED
        return _evidence(is_strong, similarity, self._clues(rows, together=False))

    def _clues(self, rows: Array, *, together: bool) -> Array:
        """`together` says that each row stands for all the chosen links of its token."""
        here, there, tokens = self.here[rows], self.there[rows], self.tokens
        own, other = tokens.word_class[here], self.others.word_class[there]
        differs = (own != other) & (own != _UNKNOWN) & (other != _UNKNOWN)
        is_shared, is_outdone = self._rivalry(rows, together)
        is_function, is_marked = tokens.kind[here] == TokenKind.FUNCTION, self.mark[rows] > 0
        holding = {
            Clue.CERTAIN: self.probability[rows] >= SURE_PROBABILITY,
            Clue.SHARED: is_shared,
            Clue.OUTDONE: is_outdone,
            Clue.ONE_OF_SEVERAL: (self.of_token[here] > 1) & (not together),
            Clue.PART: self.part[rows] > 0,
            Clue.OF_PART: self.own_part[rows] > 0,
            Clue.OTHER_POS: differs,
            Clue.NAME: differs & (other == _NAME),
            Clue.OF_NAME: own == _NAME,
            Clue.FUNCTION: self.others.kind[there] == TokenKind.FUNCTION,
            Clue.OF_FUNCTION: is_function,
            Clue.MARKED: is_marked,
        }
        is_doubtful = (self._similarity[rows] < BEYOND_DOUBT) & (own != _NAME)
        clues: Array = tokens.neighbour[here - 1] << 12 | tokens.neighbour[here + 1] << 15
        clues *= is_doubtful & ~is_function & ~is_marked
        for clue, holds in holding.items():
            clues |= clue * holds
        return clues

    def _rivalry(self, rows: Array, together: bool) -> tuple[Array, Array]:
        """Whether each link shares its translation with another word, and with a closer one."""
        claims, there = np.flatnonzero(self._is_claim), self.there[rows]
        claims, sizes = claims[np.argsort(self.there[claims], kind="stable")], self.claims[there]
        rival, owner = claims[ranges(firsts(self.claims)[there], sizes)], owners(sizes)
        own = rows[owner]
        is_rival = (rival != own) & ((self.part[rival] == 0) | (self.part[rival] == self.part[own]))
        if together:
            is_rival &= ~self._is_chosen[rival] | (self.here[rival] != self.here[own])
        is_closer = is_rival & (self._similarity[rival] > self._similarity[own])
        return flags(len(rows), owner[is_rival]), flags(len(rows), owner[is_closer])


def in_hundredths(similarity: Array) -> Array:
    """As the columns hold a similarity."""
    shifted: Array = np.rint(100 * similarity).astype(np.int64) + SIMILARITY_ZERO
    return shifted


def _evidence(is_strong: Array, similarity: Array, clues: Array) -> Array:
    evidence: Array = is_strong * STRONG | in_hundredths(similarity) << SIMILARITY_SHIFT | clues
    return evidence
