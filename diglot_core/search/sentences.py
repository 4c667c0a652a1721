"""A pasted text as sentences of words, each of which can be looked up in its context."""

from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import Terms
from diglot_core.languages import Languages
from diglot_core.languages.base import clip
from diglot_core.languages.sides import possible_sides
from diglot_core.model.pairs import Span
from diglot_core.model.schemas import MAX_CONTEXT, Parameters, SideTag

MAX_PASTED = 800
"""The most characters that a page's box takes. That much Chinese still fits in a URL."""


class PastedText(Parameters, frozen=True):
    q: Annotated[str, Meta(max_length=MAX_CONTEXT, description="One or more sentences.")]
    side: SideTag = ""


class Sentence(Struct, frozen=True):
    text: str
    words: Annotated[list[Span], Meta(description="In code points.")]


class Sentences(Struct, frozen=True):
    lang: str
    sentences: list[Sentence]


def split_pasted(corpus: Corpus, pasted: PastedText) -> Sentences:
    languages, text = corpus.languages(), pasted.q.strip()
    sides = possible_sides(text, pasted.side, languages)
    if len(sides) > 1:
        sides.sort(key=lambda side: -_known_words(corpus, languages, side, text))
    language = languages[sides[0]]
    analysed = (language.analyse(text[start:end]) for start, end in language.split(text))
    sentences = [
        Sentence(side.text, [(token.start, token.end) for token in side.tokens if token.is_word])
        for side in analysed
    ]
    return Sentences(language.tag, sentences)


def _known_words(corpus: Corpus, languages: Languages, side: int, text: str) -> int:
    language, field = languages[side], fields.WORDS[side]
    keys = {clip(language.fold(token.lemma)) for token in language.analyse(text).tokens}
    request = EngineRequest(Terms(field, ()), counts=[Terms(field, (key,)) for key in keys])
    return sum(map(bool, corpus.engine.search(request).counts))
