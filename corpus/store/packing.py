"""A pair as the bytes of one row, and the hashes that name things."""

import zlib
from hashlib import blake2b

import msgspec

from corpus.types import Pair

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


def digest(*parts: str | int) -> str:
    return blake2b(_encoder.encode(parts), digest_size=10).hexdigest()
