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
from diglot_core.languages.tibetan.wylie import has_wylie, in_script
from diglot_core.model.pairs import SIDES, Span
from diglot_core.model.schemas import MAX_CONTEXT, Parameters, SideTag

MAX_PASTED = 800
"""The most characters that a page's box takes. That much Chinese still fits in a URL."""


class PastedText(Parameters, frozen=True):
    q: Annotated[str, Meta(max_length=MAX_CONTEXT, description="One or more sentences.")]
    side: SideTag = ""


class Sentence(Struct, frozen=True):
    text: str
    words: Annotated[list[Span], Meta(description="In code points.")]
    langs: Annotated[list[str], Meta(description="The side of each word, as a language tag.")]
    start: Annotated[int, Meta(description="Where the sentence starts in the text.")]


class Sentences(Struct, frozen=True):
    lang: Annotated[str, Meta(description="The text's main language.")]
    sentences: list[Sentence]

    def word_count(self) -> int:
        return sum(len(sentence.words) for sentence in self.sentences)


def text_and_side(corpus: Corpus, pasted: PastedText) -> tuple[str, int]:
    """The text, with Wylie put into its script, and the side that it is mainly for."""
    languages, text = corpus.languages(), pasted.q
    if any(has_wylie(languages[side]) for side in possible_sides(text, pasted.side, languages)):
        text = in_script(text)
    sides = possible_sides(text, pasted.side, languages)
    if len(sides) > 1:
        sides.sort(key=lambda side: -_known_words(corpus, languages, side, text))
    return text, sides[0]


def split_pasted(corpus: Corpus, pasted: PastedText) -> Sentences:
    languages, (text, main) = corpus.languages(), text_and_side(corpus, pasted)
    spans = languages[main].split(text)
    return Sentences(
        languages[main].tag,
        [_sentence(text[start:end], start, main, languages) for start, end in spans],
    )


def _sentence(text: str, start: int, main: int, languages: Languages) -> Sentence:
    """Each language cuts out the words in its own script: 请翻译：Я читаю."""
    found = sorted(
        (token.start, token.end, languages[side].tag)
        for side in SIDES
        for token in languages[side].analyse(text).tokens
        if token.is_word and _side_of(text[token.start : token.end], main, languages) == side
    )
    words, langs = list[Span](), []
    for first, last, lang in found:
        if not words or words[-1][1] <= first:
            words.append((first, last))
            langs.append(lang)
    return Sentence(text, words, langs, start)


def _side_of(word: str, main: int, languages: Languages) -> int:
    own, other = languages[main].script, languages[1 - main].script
    if own and own.search(word):
        return main
    is_other = other.search(word) if other else own and any(map(str.isalpha, word))
    return 1 - main if is_other else main


def _known_words(corpus: Corpus, languages: Languages, side: int, text: str) -> int:
    language, field = languages[side], fields.WORDS[side]
    keys = {clip(language.fold(token.lemma)) for token in language.analyse(text).tokens}
    request = EngineRequest(Terms(field, ()), counts=[Terms(field, (key,)) for key in keys])
    return sum(map(bool, corpus.engine.search(request).counts))
