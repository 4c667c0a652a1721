"""JSON Lines: the texts, with their document and their links."""

import json
from collections.abc import Iterable, Iterator

import msgspec

from corpus.types import SIDES, Document, Langs, Link, Pair

# Some readers take these for line ends.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def write_jsonl(langs: Langs, pairs: Iterable[tuple[Document, Pair]]) -> Iterator[str]:
    for document, pair in pairs:
        if pair.is_paired:
            record = {
                **{lang: side.text for lang, side in zip(langs, pair.sides, strict=True)},
                "document": {"id": document.id, **msgspec.to_builtins(document.metadata)},
                "confidence": round(pair.confidence, 3),
                # Not "links": that field counts space-separated tokens.
                "word_links": [_link(langs, pair, link) for link in pair.links],
            }
            yield json.dumps(record, ensure_ascii=False).translate(_LINE_BREAKS) + "\n"


def _link(langs: Langs, pair: Pair, link: Link) -> dict[str, object]:
    tokens = (pair.sides[side].tokens[link.end(side)] for side in SIDES)
    spans = {
        lang: part or (token.start, token.end)
        for lang, token, part in zip(langs, tokens, link.parts, strict=True)
    }
    return {**spans, "tier": link.tier, "probability": round(link.probability, 3)}
