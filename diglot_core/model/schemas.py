"""The request and reply types of a search, shared by the API, pages and command line."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

import msgspec
from msgspec import Meta, Struct

from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Span, Tier
from diglot_core.model.validation import invalid_value

MAX_QUERY = 200
MAX_CONTEXT = 1000
MAX_LIMIT = 1000
MAX_AROUND = 3
FILTERS = "document", "author", "translator", "genre", "year", "original"
MATCH_FILTERS = "match_word", "match_lemma", "match_pos"

Short = Annotated[str, Meta(max_length=MAX_QUERY)]
Several = Annotated[str, Meta(max_length=10 * MAX_QUERY)]
CountedOnce = Annotated[
    bool, Meta(description="Each original counts once, so the searches behind it need `once`.")
]
SideTag = Annotated[
    Short, Meta(description="The language tag of the side to search. By default, the query's.")
]


class Parameters(Struct, frozen=True, omit_defaults=True):
    """The base class of a request's parameters."""

    @classmethod
    def parse(cls, parameters: Mapping[str, object]) -> Self:
        """Validates a URL's or a command's parameters. An empty one counts as absent."""
        given = {name: value for name, value in parameters.items() if value not in ("", None)}
        if "q" not in given and "q" in cls.__struct_fields__:
            raise QueryError("Give a word or phrase to look up, as q.")
        try:
            return msgspec.convert(given, cls, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise QueryError("%(cause)s", cause=invalid_value(error)) from None


class TypedQuery(Parameters, frozen=True):
    q: Annotated[Short, Meta(description="What was typed, in either language or in pinyin.")]
    side: SideTag = ""


class Search(Parameters, frozen=True):
    q: Annotated[Short, Meta(description="A word, a phrase, pinyin, or a query.")]
    mode: Annotated[
        Literal["simple", "cql"], Meta(description="How to read the query: simple or cql.")
    ] = "simple"
    side: SideTag = ""
    headword: Annotated[Short, Meta(description="Picks one of the reply's headwords.")] = ""
    translation: Annotated[Short, Meta(description="Only the pairs with this translation.")] = ""
    sense: Annotated[int, Meta(ge=0, lt=2**30, description="Only the pairs with this sense.")] = 0
    context: Annotated[
        str,
        Meta(max_length=MAX_CONTEXT, description="A sentence with the word. What fits it rises."),
    ] = ""
    at: Annotated[
        int, Meta(ge=0, le=MAX_CONTEXT, description="Where the word stands in `context`, from 0.")
    ] = 0
    limit: Annotated[int, Meta(ge=0, le=MAX_LIMIT, description="Hits on a page.")] = 20
    cursor: Annotated[Short, Meta(description="The `next` of the page before.")] = ""
    pinyin: Annotated[bool, Meta(description="Give the readings of Chinese characters.")] = False
    stress: Annotated[bool, Meta(description="Give the stresses of Russian words.")] = False
    document: Annotated[Several, Meta(description="Only this document, by id or title.")] = ""
    author: Annotated[Several, Meta(description="Only this author's documents.")] = ""
    translator: Annotated[Several, Meta(description="Only this translator's documents.")] = ""
    genre: Annotated[Several, Meta(description="Only documents of this genre.")] = ""
    year: Annotated[Several, Meta(description="Only these years: 1967, 1950..1999 or 2000..")] = ""
    original: Annotated[Several, Meta(description="Only what was written in this language.")] = ""
    sort: Annotated[
        Literal[
            "best", "easy", "left", "left2", "left3", "right", "right2", "right3", "match",
            "translation", "random",
        ],
        Meta(description="best, easy, left, left2, left3, right…, match, translation or random."),
    ] = "best"  # fmt: skip
    around: Annotated[
        int, Meta(ge=0, le=MAX_AROUND, description="Pairs to give before and after each hit.")
    ] = 0
    change: Annotated[
        Literal["", "kept", "replaced", "dropped"],
        Meta(description="In one language: only where the word was kept, replaced or dropped."),
    ] = ""
    place: Annotated[
        Literal["", "own", "compounds"],
        Meta(description="For a Chinese or Tibetan word: only its own uses, or only the others."),
    ] = ""
    reading: Annotated[
        Short, Meta(description="For a Chinese character: only the pairs with this pinyin.")
    ] = ""
    start: Annotated[
        Annotated[int, Meta(ge=0, lt=2**30)] | None, Meta(description="How many hits to skip.")
    ] = None
    seed: Annotated[int, Meta(ge=0, lt=2**30, description="Gives another random order.")] = 0
    match_word: Annotated[Several, Meta(description="Only matches with these forms.")] = ""
    match_lemma: Annotated[Several, Meta(description="Only matches with these lemmas.")] = ""
    match_pos: Annotated[Several, Meta(description="Only matches of these word classes.")] = ""
    once: Annotated[
        bool, Meta(description="Search only one copy of an original with several translations.")
    ] = False
    alone: Annotated[bool, Meta(description="Leave out the other translators' versions.")] = False


class Translation(Struct, frozen=True):
    text: str
    tier: Tier
    count: Annotated[int, Meta(description="Pairs: the total that `translation=` gives.")]
    checked: Annotated[bool, Meta(description="An editor has ruled on it.")] = False
    level: Annotated[str, Meta(description="In the corpus's level list, if it is there.")] = ""
    kept: Annotated[bool, Meta(description="In one language: it is the headword itself.")] = False
    sense: Annotated[
        int | None, Meta(description="Shared by translations of one meaning. 1 is the commonest.")
    ] = None
    renderings: Annotated[
        tuple[str, ...], Meta(description="The full words that a trimmed translation stands for.")
    ] = ()
    reading: Annotated[
        str, Meta(description="Which of the headword's several readings it translates.")
    ] = ""


class Pronunciation(Struct, frozen=True):
    text: str
    count: Annotated[int, Meta(description="Pairs: the total that `reading=` gives.")]
    is_chosen: Annotated[bool, Meta(description="The hits are narrowed to it.")] = False


class Form(Struct, frozen=True):
    text: str
    count: int


class Passage(Struct, frozen=True):
    lang: str
    text: str
    spans: Annotated[list[Span], Meta(description="The core words, in code points.")]
    attached: Annotated[list[Span], Meta(description="Particles and the like that go with them.")]
    pinyin: list[tuple[Span, str]]
    stress: Annotated[list[int], Meta(description="Where each stressed vowel ends.")] = []
    also: Annotated[list[Span], Meta(description="The other words that the query names.")] = []
    pinyin_words: Annotated[
        list[tuple[Span, str]], Meta(description="The same pinyin, joined into words.")
    ] = []


class WordLink(Struct, frozen=True):
    match: Span
    translation: Span
    tier: Tier
    attached: bool


class Source(Struct, frozen=True):
    id: str
    title: str
    author: str = ""
    translator: str = ""
    year: int | None = None


class Neighbour(Struct, frozen=True):
    """A pair that stands beside a hit in its document."""

    match: str
    translation: str


class Version(Struct, frozen=True):
    """Another translator's pairs that have a hit's original. They may have more of it, or less."""

    document: Source
    pairs: Annotated[list[str], Meta(description="Their ids.")]
    original: Passage
    translation: Passage


class Hit(Struct, frozen=True):
    id: str
    tier: Tier
    document: Source
    position: Annotated[int, Meta(description="The pair's place in its document, from 0.")]
    match: Passage
    translation: Passage
    links: Annotated[list[WordLink], Meta(description="Between all the words of the pair.")]
    before: list[Neighbour] = []
    after: list[Neighbour] = []
    checked: Annotated[
        bool, Meta(description="An editor has set its links, and nobody disputes them.")
    ] = False
    time: Annotated[
        int | None, Meta(description="In subtitles: the second at which the pair starts.")
    ] = None
    versions: list[Version] = []


class SenseExample(Struct, frozen=True):
    sense: int
    hit: Hit


class Changes(Struct, frozen=True):
    """Pairs: the totals that `change=` gives. A pair that has the word twice may count twice."""

    kept: int
    replaced: int
    dropped: Annotated[int, Meta(description="No link found. On the simple side: added.")]


class SetPhrase(Struct, frozen=True):
    text: str
    count: Annotated[int, Meta(description="Pairs: the total of a search for it, unfiltered.")]
    translations: list[str]


class Places(Struct, frozen=True):
    """Pairs: the totals that `place=` gives. No pair is in both."""

    own: int
    compounds: Annotated[int, Meta(description="It is only inside longer words.")]


class Government(Struct, frozen=True):
    preposition: Annotated[str, Meta(description="Empty for a bare case.")]
    case: str


class WordGrammar(Struct, frozen=True):
    gender: Literal["", "masculine", "feminine", "neuter", "common", "plural"] = ""
    aspect: Literal["", "imperfective", "perfective", "both"] = ""
    partner: Annotated[str, Meta(description="The verb of the other aspect, if it occurs.")] = ""
    governs: Annotated[list[Government], Meta(description="What often follows a verb.")] = []
    is_grammar_word: Annotated[bool, Meta(description="It often has no translation.")] = False
    goes_with: Annotated[list[str], Meta(description="A grammar word with usual neighbours.")] = []


class TypedForm(Struct, frozen=True):
    text: str
    inflections: Annotated[
        list[tuple[str, ...]],
        Meta(description="What form it can be, such as genitive and singular. Only in Russian."),
    ]


class OtherHeadword(Struct, frozen=True):
    text: str
    count: Annotated[int, Meta(description="Pairs: the total that `headword=` gives.")]
    translation: Annotated[str, Meta(description="Its first, if it has any.")]


class Results(Struct, frozen=True):
    total: Annotated[int, Meta(description="Pairs.")]
    exact: Annotated[bool, Meta(description="Always true.")]
    next: Annotated[str | None, Meta(description="The cursor of the next page.")]
    side: Annotated[str, Meta(description="The language tag of the side that was searched.")]
    headwords: Annotated[
        list[str], Meta(description="The lemmas that the query can be. The first is the entry's.")
    ]
    parts_of_speech: list[str]
    forms: Annotated[list[Form], Meta(description="The forms found, commonest first.")]
    translations: Annotated[list[Translation], Meta(description="All of them, sure ones first.")]
    hits: list[Hit]
    sampled: Annotated[
        bool, Meta(description="True if the context was compared with only the best examples.")
    ] = False
    read_as: Annotated[str, Meta(description="What pinyin or Wylie was taken for.")] = ""
    is_plain: Annotated[bool, Meta(description="False if the query was read as syntax.")] = True
    entry: Annotated[
        str, Meta(description="The headword that edits name. Empty for a query with syntax.")
    ] = ""
    usage: Annotated[str, Meta(description="An editor's note on the headword.")] = ""
    levels: Annotated[
        dict[str, str], Meta(description="Of the headwords that the corpus's level list has.")
    ] = {}
    changes: Annotated[Changes | None, Meta(description="For a word, in one language.")] = None
    phrases: Annotated[
        list[SetPhrase],
        Meta(description="Set phrases or compounds with the word, commonest first."),
    ] = []
    context_phrase: Annotated[
        SetPhrase | None, Meta(description="The one that the word is part of in `context`.")
    ] = None
    places: Annotated[Places | None, Meta(description="For a Chinese or Tibetan word.")] = None
    readings: Annotated[
        list[Pronunciation], Meta(description="Of a character that has several, commonest first.")
    ] = []
    reading: Annotated[
        str, Meta(description="The one that was asked for, that `context` has, or the only one.")
    ] = ""
    grammar: WordGrammar = WordGrammar()
    typed: Annotated[TypedForm | None, Meta(description="If it is not the dictionary form.")] = None
    other_headwords: list[OtherHeadword] = []
    is_fitted: Annotated[
        bool, Meta(description="True if the typed form or the context has ordered the senses.")
    ] = False
    sense_examples: Annotated[
        list[SenseExample], Meta(description="A short one for each main sense, unless limit is 0.")
    ] = []
    too_many_translations: Annotated[
        bool, Meta(description="True if they are too many to list, so that none is.")
    ] = False
