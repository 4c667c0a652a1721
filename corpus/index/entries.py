"""A stored pair as the engines' entry. No model is needed: it is all in the pair."""

import math
from collections.abc import Iterable, Iterator, Sequence

from corpus.dictionary.renderings import DOUBTFUL_PAIR, Occurrence, Rendering, View
from corpus.engines.base import Entry
from corpus.index import fields
from corpus.index.attributes import token_terms
from corpus.index.fields import RenderingTerm
from corpus.languages import Language, Languages
from corpus.languages.typed_pinyin import pinyin_key
from corpus.types import SIDES, Pair, StoredPair

_READABLE_WORDS = 5, 18
DOUBTFUL_RANK = 64 << 56
"""Pairs that may be wrongly paired rank from here on."""


def entry(stored: StoredPair, languages: Languages, *, is_repeat: bool) -> Entry:
    terms: dict[str, Sequence[str]] = {
        fields.DOCUMENT: [stored.document.id],
        fields.MARKS: [fields.REPEAT] if is_repeat else [],
    }
    for side in SIDES:
        terms.update(_side_terms(View(stored.pair, side, languages), languages[1 - side]))
        terms[fields.TOKENS[side]] = token_terms(stored.pair.sides[side], languages[side])
        terms[fields.SIZES[side]] = _size(stored, side)
    # The id's bits shuffle equally good examples, so that a page draws on many documents.
    return Entry(stored.id, _flaws(stored.pair) << 56 | int(stored.id[:14], 16), terms)


def rendering_terms(
    renderings: Iterable[tuple[str, Rendering]], target: Language
) -> list[RenderingTerm]:
    """One pair's terms: the best evidence for each headword and translation."""
    best: dict[tuple[str, str], RenderingTerm] = {}
    for headword, rendering in renderings:
        term = RenderingTerm.of(headword, rendering)
        key = term.headword, target.fold(term.translation)
        if key not in best or term[2:] > best[key][2:]:
            best[key] = term
    return list(best.values())


def _side_terms(view: View, target: Language) -> Iterator[tuple[str, Sequence[str]]]:
    side, language = view.side, view.language
    words, forms, renderings = set(), set(), []
    occurrences = list(view.occurrences())
    for headword, _, number, is_whole, rendering in occurrences:
        words.add(fields.clip(headword) if is_whole else fields.inside(headword))
        if is_whole:
            token = view.here.tokens[number]
            form = fields.clip(language.spelling(view.here.form(token)))
            described = form, fields.clip(token.lemma), token.pos
            forms.add(fields.prefix(headword) + fields.ARROW.join(described))
        if rendering:
            words.add(fields.rendered(headword))
            renderings.append((headword, rendering))
    yield fields.WORDS[side], list(words)
    yield fields.FORMS[side], list(forms)
    yield fields.ENDINGS[side], _endings(view) if language.spaced else []
    yield fields.SOUNDS[side], _sounds(view, occurrences)
    yield fields.RENDERINGS[side], [str(term) for term in rendering_terms(renderings, target)]
    units = language.units(view.here)
    text = [fields.unit_term(unit.key) for unit in units]
    yield fields.TEXT[side], text
    if not language.spaced:
        linked = (view.is_rendered(unit.token) for unit in units)
        kept = zip(text, linked, strict=True)
        yield fields.LINKED_TEXT[side], [term if keep else fields.GAP for term, keep in kept]


def _size(stored: StoredPair, side: int) -> list[str]:
    words = sum(token.is_word for token in stored.pair.sides[side].tokens)
    powers = (1 << bit for bit in range(words.bit_length()))
    return [f"{fields.prefix(stored.document.id)}{power}" for power in powers if words & power]


def _endings(view: View) -> list[str]:
    fold, here = view.language.fold, view.here
    keys = {fold(spelling) for t in here.tokens for spelling in (t.lemma, here.form(t))}
    return [fields.ending(key) for key in keys if len(key) >= fields.SHORTEST_CORRECTED - 1]


def _sounds(view: View, occurrences: Iterable[Occurrence]) -> list[str]:
    """Words are read as they are in this pair, so 长 is found as both cháng and zhǎng."""
    aloud = {start: syllable for (start, _), syllable in view.language.read_aloud(view.here)}
    sounds = set()
    for occurrence in occurrences if aloud else ():
        if syllables := [aloud[at] for at in range(*occurrence.span) if at in aloud]:
            token = view.here.tokens[occurrence.token]
            lemma = view.language.lemma_of_part(view.here, token, occurrence.span)
            sound = pinyin_key(syllables), lemma, " ".join(syllables)
            sounds.add(fields.ARROW.join(map(fields.clip, sound)))
    return list(sounds)


def _flaws(pair: Pair) -> int:
    """How poor an example a pair makes, from 0 to 127."""
    words = [[n for n, token in enumerate(side.tokens) if token.is_word] for side in pair.sides]
    linked = [{link.end(side) for link in pair.links} for side in SIDES]
    coverage = min(len(linked[s].intersection(words[s])) / max(len(words[s]), 1) for s in SIDES)
    length = max(sum(map(len, words)) / 2, 1)
    shortest, longest = _READABLE_WORDS
    awkwardness = max(0.0, math.log2(shortest / length), math.log2(length / longest))
    flaws = 2 * awkwardness + 6 * max(0.0, 0.8 - coverage) + 4 * (1 - pair.confidence)
    return min(round(flaws), 63) + (64 if pair.confidence < DOUBTFUL_PAIR else 0)
