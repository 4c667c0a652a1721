"""A search and its results, as the API, the pages and the command line all have them."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

import msgspec
from msgspec import Meta, Struct

from corpus.errors import QueryError
from corpus.types import Span, Tier

MAX_QUERY = 200
MAX_CONTEXT = 1000
MAX_LIMIT = 1000

_Short = Annotated[str, Meta(max_length=MAX_QUERY)]
SideTag = Annotated[
    _Short, Meta(description="The language tag of the side to search. By default, the query's.")
]


class Parameters(Struct, frozen=True, omit_defaults=True):
    """What a request asks. Each kind has a `q`."""

    @classmethod
    def parse(cls, parameters: Mapping[str, object]) -> Self:
        """From a URL's or a command's parameters, where an empty one is as good as none."""
        given = {name: value for name, value in parameters.items() if value not in ("", None)}
        if "q" not in given:
            raise QueryError("Give a word or phrase to look up, as q.")
        try:
            return msgspec.convert(given, cls, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            problem, _, name = str(error).partition(" - at `$.")
            problem = problem.replace("Expected `str` of length <=", "The most characters allowed:")
            raise QueryError(f"Cannot use {name.rstrip('`') or 'the query'}. {problem}.") from None


class Typed(Parameters, frozen=True):
    q: Annotated[_Short, Meta(description="What was typed, in either language or in pinyin.")]
    side: SideTag = ""


class Search(Parameters, frozen=True):
    q: Annotated[_Short, Meta(description="A word or phrase in any form, or in pinyin.")]
    mode: Annotated[Literal["simple"], Meta(description="How to read the query.")] = "simple"
    side: SideTag = ""
    headword: Annotated[_Short, Meta(description="Picks one of the reply's headwords.")] = ""
    translation: Annotated[_Short, Meta(description="Only the pairs with this translation.")] = ""
    context: Annotated[
        str,
        Meta(max_length=MAX_CONTEXT, description="A sentence with the word. What fits it rises."),
    ] = ""
    limit: Annotated[int, Meta(ge=0, le=MAX_LIMIT, description="Hits on a page.")] = 20
    cursor: Annotated[_Short, Meta(description="The `next` of the page before.")] = ""
    pinyin: Annotated[bool, Meta(description="Give the readings of Chinese characters.")] = False


class Translation(Struct, frozen=True):
    text: str
    tier: Tier
    count: Annotated[int, Meta(description="Pairs: the total that `translation=` gives.")]


class Form(Struct, frozen=True):
    text: str
    count: int


class Passage(Struct, frozen=True):
    lang: str
    text: str
    spans: Annotated[list[Span], Meta(description="The core words, in code points.")]
    attached: Annotated[list[Span], Meta(description="Particles and the like that go with them.")]
    pinyin: list[tuple[Span, str]]


class WordLink(Struct, frozen=True):
    match: Span
    translation: Span
    tier: Tier
    attached: bool


class Source(Struct, frozen=True):
    id: str
    title: str


class Hit(Struct, frozen=True):
    id: str
    tier: Tier
    document: Source
    position: Annotated[int, Meta(description="The pair's place in its document, from 0.")]
    match: Passage
    translation: Passage
    links: Annotated[list[WordLink], Meta(description="Between all the words of the pair.")]


class Results(Struct, frozen=True):
    total: Annotated[int, Meta(description="Pairs.")]
    exact: Annotated[bool, Meta(description="False if only the best candidates were checked.")]
    next: Annotated[str | None, Meta(description="The cursor of the next page.")]
    side: Annotated[str, Meta(description="The language tag of the side that was searched.")]
    headwords: Annotated[list[str], Meta(description="The lemmas that the query can be.")]
    parts_of_speech: list[str]
    forms: Annotated[list[Form], Meta(description="The forms found, commonest first.")]
    translations: Annotated[list[Translation], Meta(description="All of them, sure ones first.")]
    hits: list[Hit]
    sampled: Annotated[
        bool, Meta(description="True if the context was compared with only the best examples.")
    ] = False
    read_as: Annotated[str, Meta(description="The headword that pinyin was taken for.")] = ""
