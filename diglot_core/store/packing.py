"""Packs a pair into the bytes of one row, and makes the hashes that serve as ids."""

import zlib
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from diglot_core.model.pairs import SIDES, Pair

_encoder = msgspec.msgpack.Encoder()
_decoder = msgspec.msgpack.Decoder(Pair)


def pack(pair: Pair) -> bytes:
    return zlib.compress(_encoder.encode(pair))


def unpack(packed: bytes) -> Pair:
    return _decoder.decode(zlib.decompress(packed))


class _TokenSpan(msgspec.Struct, array_like=True, gc=False):
    start: int
    end: int


class SideText(msgspec.Struct, array_like=True, gc=False):
    text: str
    tokens: tuple[_TokenSpan, ...]


class _PairText(msgspec.Struct, array_like=True, gc=False):
    """The first fields of a Pair. Raw ones are skipped."""

    sides: tuple[SideText, SideText]
    links: msgspec.Raw = msgspec.Raw()
    confidence: float = 1.0
    starts_paragraph: bool = False
    links_edit: int = 0
    is_hidden: bool = False


_text_decoder = msgspec.msgpack.Decoder(_PairText)


def unpack_texts(packed: bytes) -> tuple[SideText, SideText] | None:
    """Only the texts and their tokens' spans, which is quicker. None for a hidden pair."""
    pair = _text_decoder.decode(zlib.decompress(packed))
    return None if pair.is_hidden else pair.sides


class StagedPair(NamedTuple):
    """A pair that is ready to be stored, so that the one writer has little left to do."""

    text_hash: str
    packed: bytes
    is_paired: bool

    @classmethod
    def of(cls, pair: Pair) -> "StagedPair":
        return cls(text_hash_of(pair), pack(pair), pair.is_paired)


class PairSummary(NamedTuple):
    is_hidden: bool
    links_edit: int
    links_digest: str
    """Empty unless an editor has linked the pair."""


@lru_cache(20_000)
def summary_of(packed: bytes) -> PairSummary:
    """A pair's editing state. Cached, since editors' pages read it for every edited pair."""
    pair = unpack(packed)
    return PairSummary(
        pair.is_hidden, pair.links_edit, links_digest(pair) if pair.links_edit else ""
    )


def text_hash_of(pair: Pair) -> str:
    return digest(*(side.text for side in pair.sides))


def links_digest(pair: Pair) -> str:
    """A hash of what a review covers: the words, their lemmas and their links."""
    words = [[token for token in side.tokens if token.is_word] for side in pair.sides]
    numbers = [{token.start: number for number, token in enumerate(own)} for own in words]
    links = sorted(
        (
            [numbers[s].get(pair.sides[s].tokens[link.end(s)].start, -1) for s in SIDES],
            [pair.sides[s].text[slice(*pair.span_of(link, s))] for s in SIDES],
            (link.tier, link.role, link.tag, link.word_tag),
        )
        for link in pair.links
    )
    forms = [[(pair.sides[s].form(token), token.lemma) for token in words[s]] for s in SIDES]
    return digest(forms, links)


def digest(*parts: object) -> str:
    return blake2b(_encoder.encode(parts), digest_size=10).hexdigest()
