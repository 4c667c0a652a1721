"""A pair as the bytes of one row, and the hashes that name things."""

import zlib
from hashlib import blake2b

import msgspec

from corpus.types import SIDES, Pair

_encoder = msgspec.msgpack.Encoder()
_decoder = msgspec.msgpack.Decoder(Pair)


def pack(pair: Pair) -> bytes:
    return zlib.compress(_encoder.encode(pair))


def unpack(packed: bytes) -> Pair:
    return _decoder.decode(zlib.decompress(packed))


def links_edit_of(packed: bytes) -> int:
    """Without making the pair's tokens and links, which is most of the work of unpacking."""
    fields = msgspec.msgpack.decode(zlib.decompress(packed), type=list[msgspec.Raw])
    raw = dict(zip(Pair.__struct_fields__, fields, strict=False)).get("links_edit")
    return msgspec.msgpack.decode(raw, type=int) if raw else 0


def links_digest(pair: Pair) -> str:
    """Names all that a review is about: the words, their lemmas and their links."""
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
