"""Counts headwords' forms and translations. The latter are the same terms that the engines hold."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from diglot_core.index.columns.arrays import (
    NOTHING,
    Array,
    changes,
    count_pairs,
    distinct,
    groups,
    numbering,
    numbers,
    owners,
    scrambled,
)
from diglot_core.index.columns.chunks import (
    BEFORE_WHOLE,
    CLUES,
    SIMILARITY_SHIFT,
    SIMILARITY_ZERO,
    STRONG,
    token_type,
)
from diglot_core.index.columns.reading import Columns, string_hashes
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.index.fields import ARROW, TranslationTerm
from diglot_core.languages import Language
from diglot_core.languages.base import clip
from diglot_core.system.memo import lazy_property

_STRENGTHS = 2 * STRONG >> SIMILARITY_SHIFT
_MOST_KEPT = 500_000
"""Tokens, at about 70 bytes each."""


class TranslationUses(NamedTuple):
    """Linked words or parts. Headwords and texts are numbers."""

    pair: Array
    headword: Array
    text: Array
    evidence: Array

    def best(self, keys: Array) -> "TranslationUses":
        """One for each pair, headword and folded translation: the first with the best evidence."""
        own = self.pair, self.headword, keys, _STRENGTHS - 1 - (self.evidence >> SIMILARITY_SHIFT)
        sizes = *(int(each.max(initial=0)) + 1 for each in own[:-1]), _STRENGTHS
        ranks = np.ravel_multi_index(own, sizes)
        order = np.argsort(ranks, kind="stable")
        return self.only(order[changes(ranks[order] // _STRENGTHS)])

    def only(self, rows: Array) -> "TranslationUses":
        return TranslationUses(*(each[rows] for each in self))

    def distinct_terms(self) -> tuple[Array, Array]:
        """A row for each different term, and for each row the number of its term."""
        return groups(_term_hashes(self.headword, self.text, self.evidence))


def as_terms(
    headwords: Sequence[str], texts: Sequence[str], headword: Array, text: Array, evidence: Array
) -> Iterator[TranslationTerm]:
    """Takes the strings, and then each term's numbers in them and its evidence."""
    cut = np.array([each.rpartition(BEFORE_WHOLE) for each in texts], object).reshape(-1, 3)
    return map(
        TranslationTerm,
        np.array(headwords, object)[headword].tolist(),
        cut[text, 0].tolist(),
        (evidence >= STRONG).tolist(),
        ((evidence >> SIMILARITY_SHIFT & 0xFF) - SIMILARITY_ZERO).tolist(),
        (evidence & CLUES).tolist(),
        cut[text, 2].tolist(),
    )


def form_term(language: Language, written: str) -> str:
    """headword→form→lemma→part of speech, for a string of a table of types."""
    form, lemma, pos, _ = token_type(written)
    return ARROW.join(map(clip, (language.headword(lemma), language.spelling(form), lemma, pos)))


def find_headwords(
    columns: Columns, side: int, headwords: Sequence[str]
) -> list[tuple[Array, Array]]:
    """For each segment: which of the headwords it has, and their numbers in its table."""
    wanted = string_hashes([*map(str.encode, headwords)])
    return columns.table(f"token{side}.headwords").find(wanted)


def headword_counts(columns: Columns, side: int, headwords: Sequence[str]) -> list[list[int]]:
    """How many pairs have each as a word of its own, and how many have a link from it."""
    counts, found = (
        np.zeros((2, len(headwords)), np.int64),
        find_headwords(columns, side, headwords),
    )
    for segment, (which, ids) in zip(columns.segments, found, strict=True):
        for row, name in enumerate(("pairs", "linked") if len(ids) else ()):
            counts[row, which] += segment.arrays[f"token{side}.headwords.{name}"].take(ids)
    listed: list[list[int]] = counts.tolist()
    return listed


class HeadwordTerms:
    """Counts over the pairs that a mask allows, or over all."""

    def __init__(
        self, columns: Snapshot, side: int, headwords: Sequence[str], allowed: Array | None = None
    ) -> None:
        self._columns, self._side, self._headwords = columns, side, headwords
        allowed = columns.paired if allowed is None else allowed
        self._masks = columns.by_segment(allowed)
        self._found = find_headwords(columns, side, headwords)
        self._kept: dict[int, _SegmentUses] = {}
        self._form_term = cache(partial(form_term, columns.languages[side]))

    def fingerprint(self) -> tuple[int, int]:
        """What an engine in the same state gives for the pairs that have the headwords."""
        pairs = total = 0
        for _, uses in self._uses():
            hashes = uses.pair_hashes()
            pairs, total = pairs + len(hashes), total + int(hashes.sum())
        return pairs, total

    def forms(self) -> dict[str, int]:
        """By `form_term`, the number of pairs."""
        forms: Counter[str] = Counter()
        for _, uses in self._uses():
            known = numbering("")
            of_type = numbers(known, map(self._form_term, uses.type_strings()))
            found, counts = count_pairs(of_type[uses.type], uses.pair)
            terms = np.array(list(known), object)[found].tolist()
            forms.update(dict(zip(terms, counts.tolist(), strict=True)))
        return forms

    def translations(self, forms: Container[str] | None = None) -> list[dict[TranslationTerm, int]]:
        """Each headword's terms and their numbers of pairs, or of pairs that have these forms."""
        table, found = self._columns.table(f"text{self._side}"), [(NOTHING,) * 4]
        for number, uses in self._uses():
            best = uses.translations
            if forms is not None:
                is_wanted = np.array(
                    [self._form_term(t) in forms for t in uses.type_strings()], bool
                )
                best = best.only(np.isin(best.pair, uses.pair[is_wanted[uses.type]], kind="table"))
            rows, same = best.distinct_terms()
            text = best.text[rows] + table.hashes.bounds[number]
            found.append((best.headword[rows], text, best.evidence[rows], np.bincount(same)))
        headword, text, evidence, counts = map(np.concatenate, zip(*found, strict=True))
        rows, same = groups(_term_hashes(headword, table.hashes[text], evidence))
        order = np.argsort(headword[rows], kind="stable")
        counts, rows = np.bincount(same, counts).astype(np.int64)[order], rows[order]
        ids, text = np.unique(text[rows], return_inverse=True)
        terms = as_terms(self._headwords, table.strings(ids), headword[rows], text, evidence[rows])
        counted = zip(terms, counts.tolist(), strict=True)
        sizes = np.bincount(headword[rows], minlength=len(self._headwords)).tolist()
        return [dict(islice(counted, size)) for size in sizes]

    def linked_types(self) -> Iterator[tuple[int, str, int]]:
        """A headword's number, one of its types, and how many such tokens have a translation."""
        for _, uses in self._uses():
            counts = np.bincount(uses.type[uses.evidence > 0], minlength=len(uses.headword_of_type))
            both = uses.headword_of_type[counts > 0].tolist(), uses.type_strings(counts > 0)
            yield from zip(*both, counts[counts > 0].tolist(), strict=True)

    def _uses(self) -> Iterator[tuple[int, "_SegmentUses"]]:
        """By segment. They are kept for the next count, unless that would take too much memory."""
        held = 0
        for number, (which, ids) in enumerate(self._found):
            if len(which):
                part, mask = self._columns.parts[number], self._masks[number]
                uses = self._kept.get(number) or _SegmentUses(part, self._side, mask, which, ids)
                if (held := held + len(uses.pair)) <= _MOST_KEPT:
                    self._kept[number] = uses
                yield number, uses


class _SegmentUses:
    """The tokens and the linked parts that some headwords have in one segment."""

    def __init__(self, columns: Columns, side: int, allowed: Array, which: Array, ids: Array):
        self._columns, self._side, tokens = columns, side, f"token{side}"
        self._types = columns.rows_with(f"{tokens}.type.headword", ids)
        self.headword_of_type = np.repeat(which, columns[f"{tokens}.type.headword.size"][ids])
        places = columns.rows_with(f"{tokens}.type", self._types)
        both = np.sort(places << 32 | owners(columns[f"{tokens}.type.size"][self._types]))
        pair = columns[f"{tokens}.pair"][both >> 32]
        both, self.pair = both[allowed[pair]], pair[allowed[pair]]
        self._places, self.type = both >> 32, both & 0xFFFFFFFF
        """In the order of the text. A type is a number among `headword_of_type`."""
        self._parts = self._pair_of_part = self._headword_of_part = NOTHING
        if len(columns[f"part{side}.pair"]):
            inside = columns[f"{tokens}.headwords.inside"][ids]
            which, inside = which[inside > 0], inside[inside > 0]
            parts = columns.rows_with(f"part{side}.headword", inside)
            pair = columns[f"part{side}.pair"][parts]
            headword = np.repeat(which, columns[f"part{side}.headword.size"][inside])
            self._parts, self._pair_of_part, self._headword_of_part = (
                each[allowed[pair]] for each in (parts, pair, headword)
            )

    @lazy_property
    def evidence(self) -> Array:
        return self._columns[f"token{self._side}.evidence"][self._places]

    def type_strings(self, kept: Array | slice = slice(None)) -> list[str]:
        return self._columns.table(f"type{self._side}").strings(self._types[kept])

    def pair_hashes(self) -> Array:
        return self._columns["pair.hash"][distinct(np.concatenate([self.pair, self._pair_of_part]))]

    @lazy_property
    def translations(self) -> TranslationUses:
        columns, side, linked = self._columns, self._side, np.flatnonzero(self.evidence)
        links = columns[f"token{side}.link"][self._places[linked]]
        uses = TranslationUses(
            np.concatenate([self.pair[linked], self._pair_of_part]),
            np.concatenate([self.headword_of_type[self.type[linked]], self._headword_of_part]),
            np.concatenate(
                [columns[f"link{side}.text"][links], columns[f"part{side}.text"][self._parts]]
            ),
            np.concatenate([self.evidence[linked], columns[f"part{side}.evidence"][self._parts]]),
        )
        return uses.best(columns[f"text{side}.key"][uses.text])


def _term_hashes(headword: Array, text: Array, evidence: Array) -> Array:
    return scrambled(scrambled(headword << 32 | evidence) + text)
