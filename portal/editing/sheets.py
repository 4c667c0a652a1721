"""A pair as the link editors want it."""

from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.editing.links import Mark, marks_of
from diglot_core.model.errors import NotFoundError
from diglot_core.model.pairs import Pair, Side, Span, StoredPair
from diglot_core.model.schemas import Hit
from diglot_core.store.edits.redirects import pair_or_successor
from diglot_core.store.edits.rows import NamedPair
from diglot_core.store.packing import links_digest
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
    return NamedPair(stored.id, stored.pair).version


def text_version(hit: Hit) -> str:
    """The start of its pair's version, which is the part that changes with the text."""
    passages = hit.match, hit.translation
    in_order = passages if hit.match.lang == current_corpus().langs()[0] else passages[::-1]
    return NamedPair(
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
