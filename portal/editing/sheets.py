"""A pair as the link editors want it."""

from typing import Annotated

from msgspec import Meta, Struct

from corpus.corpus import Corpus
from corpus.editing.links import Mark, marks_of
from corpus.editing.redirects import pair_or_successor
from corpus.editing.rows import Piece, version_of
from corpus.errors import NotFoundError
from corpus.types import Span, StoredPair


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


def stored_pair(corpus: Corpus, pair_id: str) -> StoredPair:
    if stored := pair_or_successor(corpus.store, pair_id):
        return stored
    raise NotFoundError("The corpus holds no such pair.")


def version(*run: StoredPair) -> str:
    return version_of([Piece(stored.id, stored.pair) for stored in run])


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
    return Sheet(stored.id, version(stored), axes, marks_of(stored.pair))
