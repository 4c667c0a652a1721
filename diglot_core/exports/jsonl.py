"""JSON Lines: the texts, with their document and their links."""

import re
from collections.abc import Iterable, Iterator

import msgspec

from diglot_core.model.pairs import Document, Langs, Link, Pair

# Some readers take these for line ends.
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")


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
            line = msgspec.json.format(msgspec.json.encode(record), indent=0).decode()
            yield _LINE_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


def _link(langs: Langs, pair: Pair, link: Link) -> dict[str, object]:
    return {
        langs[0]: pair.span_of(link, 0),
        langs[1]: pair.span_of(link, 1),
        "tier": link.tier,
        "probability": round(link.probability, 3),
    }
