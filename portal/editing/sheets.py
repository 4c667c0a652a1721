"""A pair as the link editors want it."""

from typing import Annotated

from msgspec import Meta, Struct

from corpus.corpus import Corpus
from corpus.editing.links import Mark, marks_of
from corpus.editing.redirects import pair_or_successor
from corpus.editing.rows import Piece
from corpus.errors import NotFoundError
from corpus.shapes import Hit
from corpus.store.packing import links_digest
from corpus.types import Pair, Side, Span, StoredPair
from portal.site import current_corpus


class Axis(Struct, frozen=True):
    lang: str
    spaced: bool
    text: str
    tokens: Annotated[list[Span], Meta(description="In code points.")]
    lemmas: list[str]


class Sheet(Struct, frozen=True):
    id: str
    version: Annotated[str, Meta(description="What a write sends as `seen`.")]
    sides: list[Axis]
    marks: list[Mark]
    digest: Annotated[str, Meta(description="Of the words and links, for a review to send.")]


def stored_pair(corpus: Corpus, pair_id: str) -> StoredPair:
    if stored := pair_or_successor(corpus.store, pair_id):
        return stored
    raise NotFoundError("The corpus holds no such pair.")


def version(stored: StoredPair) -> str:
    return Piece(stored.id, stored.pair).version


def text_version(hit: Hit) -> str:
    """The start of its pair's version, which is the part that changes with the text."""
    passages = hit.match, hit.translation
    in_order = passages if hit.match.lang == current_corpus().langs()[0] else passages[::-1]
    return Piece(
        hit.id, Pair((Side(in_order[0].text, ()), Side(in_order[1].text, ())))
    ).text_version


def sheet_of(corpus: Corpus, stored: StoredPair) -> Sheet:
    axes = [
        Axis(
            language.tag,
            language.spaced,
            side.text,
            [(token.start, token.end) for token in side.tokens],
            [token.lemma for token in side.tokens],
        )
        for language, side in zip(corpus.languages(), stored.pair.sides, strict=True)
    ]
    return Sheet(stored.id, version(stored), axes, marks_of(stored.pair), links_digest(stored.pair))
