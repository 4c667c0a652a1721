"""Index terms for how words combine: possible phrases, compounds, and what verbs govern.

One pair cannot show that a phrase is a set one. search/phrases.py decides that from the counts.
"""

from collections.abc import Iterator
from typing import NamedTuple

from diglot_core.index.fields import ARROW, prefix
from diglot_core.index.pair_view import PairView
from diglot_core.languages import Language
from diglot_core.languages.base import clip
from diglot_core.languages.phrase_shapes import PhraseShape
from diglot_core.model.pairs import Link, Side, Token, primary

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


def phrase_terms(view: PairView) -> list[str]:
    language, tokens, terms = view.language, view.here.tokens, []
    for run, links in _linked_as_one(view):
        for wider, text, shape in _as_phrases(language, view.here, run):
            found = view.translate(run)
            if not (found and found.is_strong and found.similarity >= _LEAST_SIMILARITY):
                break
            # в комнате is 屋里, but комната alone is as close to that. свидание is far from 再见.
            needs_gain = shape in (PhraseShape.FUNCTION, PhraseShape.UNTAGGED)
            if needs_gain and found.similarity < max(link.similarity for link in links) + _GAIN:
                continue
            # 长剑 is only "long" and "sword", if one of the words is linked to a part of it.
            if shape == PhraseShape.TERM and any(link.parts[view.other] for link in links):
                shape = PhraseShape.CONTENT
            words = [language.fold(tokens[number].lemma) for number in wider]
            rest = ARROW.join(map(clip, (" ".join(words), text, found.text, shape)))
            # A noun phrase is looked for under its noun, and not under its preposition.
            terms += [
                prefix(word) + rest
                for word, number in zip(words, wider, strict=True)
                if needs_gain or tokens[number].pos not in ("ADP", "PRON")
            ]
    return terms


def compound_terms(form: str, token: Token, language: Language) -> list[str]:
    """In a script without spaces, files a word under each of its characters or syllables."""
    units = () if language.spaced else language.keys(Side(form, (token,)))[0]
    return [prefix(unit) + clip(token.lemma) for unit in units] if len(units) > 1 else []


def government_terms(view: PairView) -> list[str]:
    if primary(view.language.tag) != "ru":
        return []
    from diglot_core.languages.russian.government import governed

    fold = view.language.fold
    return [prefix(fold(verb)) + ARROW.join(rest) for verb, *rest in governed(view.here)]


def _linked_as_one(view: PairView) -> Iterator[tuple[range, list[Link]]]:
    """Short runs of words that are linked to one word, with those links."""
    other = view.other
    linked: dict[int, dict[int, Link]] = {}
    for number, links in view.cores.items():
        for link in links:
            linked.setdefault(link.end(other), {})[number] = link
    for own in linked.values():
        # Each half of 中国政府 has a word of its own, so those two are no phrase.
        if len(own) > 1 and len({link.parts[other] for link in own.values()} - {None}) < 2:
            run = range(min(own), max(own) + 1)
            # One word in the middle may be unlinked, as the preposition in иметь в виду often is.
            is_close = len(run) <= min(len(own) + 1, _LONGEST_PHRASE)
            if is_close and all(view.here.tokens[number].is_word for number in run):
                yield run, list(own.values())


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
