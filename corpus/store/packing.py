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


def digest(*parts: str | int) -> str:
    return blake2b(_encoder.encode(parts), digest_size=10).hexdigest()
