"""The data types of a corpus: tokens, links, pairs and documents.

The structs are packed into the store by position, so a new field goes last and has a default.
"""

from enum import IntEnum, StrEnum
from typing import TypeAlias

from msgspec import Struct

from diglot_core.model.layout import Layout

Span: TypeAlias = tuple[int, int]
"""Start and end, in code points of the text as it was given."""

Langs: TypeAlias = tuple[str, str]
"""The language tags of side 0 and side 1."""

SIDES = (0, 1)
MAX_TOKENS = 2000
"""On one side of a pair."""
DOUBTFUL_PAIR = 0.5
"""Below this confidence a pair is listed for editors, and the model's links in it are not used."""


def primary(tag: str) -> str:
    """The language of a tag, without region or variety: ru for ru-x-simple."""
    return tag.split("-")[0]


class Tier(StrEnum):
    """How far a translation can be trusted, best first."""

    SURE = "sure"
    POSSIBLE = "possible"
    UNLINKED = "unlinked"


class Token(Struct, array_like=True, frozen=True, gc=False):
    start: int
    end: int
    lemma: str
    """The dictionary form, spelled as it is shown."""
    pos: str
    """A Universal Dependencies part of speech; X where the language cannot tell."""
    grammar: str = ""
    """Space-separated grammar tags."""
    alternatives: tuple[str, ...] = ()
    """The other lemmas that this form can be."""
    stress: int = 0
    """Unused. Pairs that earlier releases stored have a number in this place."""

    @property
    def is_word(self) -> bool:
        return self.pos != "PUNCT"


class Side(Struct, array_like=True, frozen=True, gc=False):
    text: str
    tokens: tuple[Token, ...]

    def form(self, token: Token) -> str:
        return self.text[token.start : token.end]


class Role(IntEnum):
    """Which end of a link, if any, is an attached word and not the translation itself."""

    CORE = 0
    LEFT_ATTACHED = 1
    RIGHT_ATTACHED = 2


SURE_PROBABILITY = 0.98
SURE_SIMILARITY = 0.55
_SURE, _POSSIBLE = Tier.SURE, Tier.POSSIBLE  # a page asks hundreds of times, and enums are slow


def link_tier(probability: float, similarity: float) -> Tier:
    """A link is sure if it is confident and its words are alike out of context."""
    sure = probability >= SURE_PROBABILITY and similarity >= SURE_SIMILARITY
    return _SURE if sure else _POSSIBLE


class Link(Struct, array_like=True, frozen=True, gc=False):
    left: int
    """A token's number on side 0."""
    right: int
    probability: float
    similarity: float
    """How alike the two words are out of context: a cosine."""
    role: Role = Role.CORE
    tag: str = ""
    """The kind of link, where a rule can tell."""
    word_tag: str = ""
    """What the attached word does."""
    parts: tuple[Span | None, Span | None] = (None, None)
    """On each side, the part of the token that is linked, if not all of it: 茶 in 喝茶."""
    phrases: tuple[float | None, float | None] = (None, None)
    """On a side whose token is part of a phrase that translates the other end: its similarity."""
    mark: Tier | None = None
    """The tier that a person gave it."""

    @property
    def tier(self) -> Tier:
        return self.mark or link_tier(self.probability, self.similarity)

    def end(self, side: int) -> int:
        return self.right if side else self.left

    def is_attached(self, side: int) -> bool:
        return self.role == side + 1


class Pair(Struct, array_like=True, frozen=True, gc=False):
    """A sentence and its translation. A sentence with no partner has one empty side."""

    sides: tuple[Side, Side]
    links: tuple[Link, ...] = ()
    confidence: float = 1.0
    """How likely it is that the sides translate each other, from 0 to 1."""
    starts_paragraph: bool = False
    links_edit: int = 0
    """The number of the edit that gave it its links, if an editor did."""
    is_hidden: bool = False
    """Whether an editor has hidden it from readers."""
    new_words: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())
    """On each side, the numbers of the tokens that an editor added and that await links."""
    layout: Layout | None = None

    @property
    def has_curated_links(self) -> bool:
        """Whether people set its links, here or in its file. The model may then only add some."""
        return bool(self.links_edit) or any(link.mark for link in self.links)

    @property
    def trusted_links(self) -> tuple[Link, ...]:
        """The links that may feed the dictionary. In a doubtful pair, only people's do."""
        if self.confidence >= DOUBTFUL_PAIR:
            return self.links
        return tuple(link for link in self.links if link.mark)

    @property
    def is_paired(self) -> bool:
        return all(side.text for side in self.sides)

    def partners(self, side: int, number: int) -> str:
        """The lemmas that a token has core links to, with spaces between them."""
        if side:
            linked = [link.left for link in self.links if link.right == number and not link.role]
        else:
            linked = [link.right for link in self.links if link.left == number and not link.role]
        return " ".join([self.sides[1 - side].tokens[each].lemma for each in linked])

    def span_of(self, link: Link, side: int) -> Span:
        token = self.sides[side].tokens[link.end(side)]
        return link.parts[side] or (token.start, token.end)


class Access(StrEnum):
    """How much of a document a visitor gets, most first. Members always get all of it."""

    OPEN = "open"
    EXCERPTS = "excerpts"
    MEMBERS = "members"


class Metadata(Struct, frozen=True, omit_defaults=True):
    title: str
    author: str = ""
    translator: str = ""
    year: int | None = None
    genre: str = ""
    original: str = ""
    """The tag of the language that the text was first written in."""
    licence: str = ""
    access: str = ""
    """A value of `Access`, or empty if nobody has chosen one."""


class Document(Struct, frozen=True):
    id: str
    metadata: Metadata
    model: str
    """The signature of the model that linked its words."""
    pairs: int
    unpaired: int

    @property
    def access(self) -> Access:
        return Access(self.metadata.access or Access.EXCERPTS)


class StoredPair(Struct, frozen=True):
    id: str
    """A hash of the document's id, the text as imported, and which repeat of that text it is."""
    document: Document
    position: int
    pair: Pair
