"""Index terms for how words combine: possible phrases, and what verbs govern.

One pair cannot show that a phrase is a set one. search/phrases.py decides that from the counts.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from diglot_core.index.columns.arrays import changes, count_pairs, tally
from diglot_core.index.columns.batches import PairBatch
from diglot_core.index.columns.links import CoreLinks
from diglot_core.index.fields import ARROW, prefix
from diglot_core.index.pair_view import PairView
from diglot_core.languages import Language
from diglot_core.languages.base import clip
from diglot_core.languages.phrase_shapes import PhraseShape
from diglot_core.model.pairs import Link, Side, primary

_LONGEST_PHRASE = 4
_LEAST_SIMILARITY = 0.45
_GAIN = 0.06
"""How much closer to its translation a phrase of function words must be than each of them."""


class PhraseTerm(NamedTuple):
    """Neighbouring words that one pair translates as a whole."""

    word: str
    """The headword that it is listed under."""
    key: str
    """Its folded lemmas, with spaces between them."""
    text: str
    translation: str
    shape: PhraseShape

    @classmethod
    def parse(cls, term: str) -> "PhraseTerm":
        word, key, text, *translation, shape = term.split(ARROW)
        return cls(word, key, text, ARROW.join(translation), PhraseShape(shape))


def phrase_terms(batch: PairBatch, side: int) -> list[list[str]]:
    """For each pair of a batch."""
    language, terms = batch.languages[side], [list[str]() for _ in batch.pairs]
    for number, run, links in _linked_as_one(batch.cores[side]):
        pair = batch.pairs[number]
        if phrases := list(_as_phrases(language, pair.sides[side], run)):
            terms[number] += _terms(
                PairView(pair, side, batch.languages, with_clues=False), run, links, phrases
            )
    return terms


def government_terms(language: Language, side: Side) -> list[str]:
    if primary(language.tag) != "ru":
        return []
    from diglot_core.languages.russian.government import governed

    return [prefix(language.fold(verb)) + ARROW.join(rest) for verb, *rest in governed(side)]


def _terms(
    view: PairView, run: range, links: list[Link], phrases: list[tuple[range, str, PhraseShape]]
) -> Iterator[str]:
    tokens, found = view.here.tokens, view.translate(run)
    if not (found and found.is_strong and found.similarity >= _LEAST_SIMILARITY):
        return
    for wider, text, shape in phrases:
        # в комнате is 屋里, but комната alone is as close to that. свидание is far from 再见.
        needs_gain = shape in (PhraseShape.FUNCTION, PhraseShape.UNTAGGED)
        if needs_gain and found.similarity < max(link.similarity for link in links) + _GAIN:
            continue
        # 长剑 is only "long" and "sword", if one of the words is linked to a part of it.
        if shape == PhraseShape.TERM and any(link.parts[view.other] for link in links):
            shape = PhraseShape.CONTENT
        words = [view.language.fold(tokens[number].lemma) for number in wider]
        rest = ARROW.join(map(clip, (" ".join(words), text, found.text, shape)))
        # A noun phrase is looked for under its noun, and not under its preposition.
        for word, number in zip(words, wider, strict=True):
            if needs_gain or tokens[number].pos not in ("ADP", "PRON"):
                yield prefix(word) + rest


def _linked_as_one(cores: CoreLinks) -> Iterator[tuple[int, range, list[Link]]]:
    """Short runs of words that are linked to one word. Each has its pair's number and its links."""
    order = np.argsort(cores.there, kind="stable")
    rows = order[changes((cores.there << 32 | cores.here)[order][::-1])[::-1]]  # one for two tokens
    targets, sizes = tally(cores.there[rows])
    stops, is_cut = np.cumsum(sizes), cores.part[rows] > 0
    first, last = cores.here[rows[stops - sizes]], cores.here[rows[stops - 1]]
    # Each half of 中国政府 has a word of its own, so those two are no phrase.
    spans = np.unique(cores.part[rows[is_cut]], return_inverse=True)[1]
    cut, parts = count_pairs(cores.there[rows[is_cut]], spans)
    words, length = np.cumsum(cores.tokens.is_word), last + 1 - first
    # One word in the middle may be unlinked, as the preposition in иметь в виду often is.
    fits = (sizes > 1) & (length <= np.minimum(sizes + 1, _LONGEST_PHRASE))
    fits &= (words[last] - words[first - 1] == length) & ~np.isin(targets, cut[parts > 1])
    links = cores.rows[rows].tolist()
    runs = np.array([length, stops - sizes, stops]).T[fits].tolist()
    for (pair, at), (size, start, stop) in zip(
        cores.tokens.located(first[fits]), runs, strict=True
    ):
        yield pair, range(at, at + size), [cores.links[each] for each in links[start:stop]]


def _as_phrases(
    language: Language, side: Side, run: range
) -> Iterator[tuple[range, str, PhraseShape]]:
    """The run's text and shape, and the same with its preposition: по крайней мере."""
    if primary(language.tag) != "ru":
        yield run, language.cite(side, side.tokens[run.start : run.stop]), PhraseShape.UNTAGGED
        return
    from diglot_core.languages.russian.phrases import dictionary_form, shape

    runs, first = [run], side.tokens[run.start].pos
    if run.start and side.tokens[run.start - 1].pos == "ADP" and first in ("ADJ", "DET", "NOUN"):
        runs = [range(run.start - 1, run.stop), *runs * (first != "DET")]
    for each in runs:
        if (found := shape(side, each)) and (text := dictionary_form(language, side, each)):
            yield each, text, found
