"""A pair's tokens and links, in the form that the link editors' scripts load."""

from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.editing.links import Mark, marks_of
from diglot_core.model.errors import NotFoundError
from diglot_core.model.pairs import Span, StoredPair
from diglot_core.store.edits.redirects import pair_or_successor
from diglot_core.store.edits.rows import NamedPair
from diglot_core.store.packing import links_digest


class EditableSide(Struct, frozen=True):
    lang: str
    spaced: bool
    text: str
    tokens: Annotated[list[Span], Meta(description="In code points.")]
    lemmas: list[str]


class EditablePair(Struct, frozen=True):
    id: str
    version: Annotated[str, Meta(description="What a write sends as `seen`.")]
    sides: list[EditableSide]
    marks: list[Mark]
    digest: Annotated[str, Meta(description="Of the words and links, for a review to send.")]


def stored_pair(corpus: Corpus, pair_id: str) -> StoredPair:
    if stored := pair_or_successor(corpus.store, pair_id):
        return stored
    raise NotFoundError("The corpus holds no such pair.")


def pair_version(stored: StoredPair) -> str:
    return NamedPair(stored.id, stored.pair).version


def editable_pair(corpus: Corpus, stored: StoredPair) -> EditablePair:
    sides = [
        EditableSide(
            language.tag,
            language.spaced,
            side.text,
            [(token.start, token.end) for token in side.tokens],
            [token.lemma for token in side.tokens],
        )
        for language, side in zip(corpus.languages(), stored.pair.sides, strict=True)
    ]
    marks, digest = marks_of(stored.pair), links_digest(stored.pair)
    return EditablePair(stored.id, pair_version(stored), sides, marks, digest)
