"""Examples that a teacher has ticked, each named by a short code that fits in a URL."""

import re
from collections.abc import Sequence
from zlib import crc32

from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.dictionary.matches import MatchedPair, merge_spans
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Span, Tier
from diglot_core.model.schemas import Hit, Search
from diglot_core.search.hits import make_hit
from diglot_core.search.scope import SearchScope

MAX_EXCERPTS = 100
_SPANS = r"((?:\d{1,6}-\d{1,6}_?)*)"
_CODE = re.compile(rf"([0-9a-f]{{20}})\.([01])([0-9a-f]{{4}})\.{_SPANS}\.{_SPANS}", re.ASCII)
"""The pair's id, the side that was searched, a checksum of the texts, and each side's marks."""


def code_of(hit: Hit, side: int) -> str:
    marks = ("_".join(f"{a}-{b}" for a, b in p.spans) for p in (hit.match, hit.translation))
    return ".".join([hit.id, f"{side}{_checksum(hit)}", *marks])


def load_excerpts(corpus: Corpus, codes: Sequence[str], aids: Search) -> dict[str, Hit]:
    """By code, marked as they were ticked. Leaves out what was since hidden, removed or reworded.

    `aids` says whether to add pinyin and stress.
    """
    if len(codes) > MAX_EXCERPTS:
        raise QueryError("A handout holds up to %(most)s examples.", most=MAX_EXCERPTS)
    parsed = [found for code in codes if (found := _CODE.fullmatch(code))]
    stored = {pair.id: pair for pair in corpus.store.pairs([found[1] for found in parsed])}
    hits = {}
    for found in parsed:
        pair_id, side, checksum, here, there = found.groups()
        if (pair := stored.get(pair_id)) and not pair.pair.is_hidden:
            scope = SearchScope(corpus, corpus.languages(), int(side), aids)
            hit = make_hit(scope, MatchedPair(pair, scope.view(pair.pair), [], Tier.UNLINKED))
            if _checksum(hit) == checksum:
                hits[found[0]] = replace(
                    hit,
                    match=replace(hit.match, spans=_spans(here, hit.match.text)),
                    translation=replace(hit.translation, spans=_spans(there, hit.translation.text)),
                    links=[],
                )
    return hits


def _checksum(hit: Hit) -> str:
    return f"{crc32(f'{hit.match.text} {hit.translation.text}'.encode()) & 0xFFFF:04x}"


def _spans(written: str, text: str) -> list[Span]:
    spans = ((int(start), int(end)) for start, end in re.findall(r"(\d+)-(\d+)", written))
    return merge_spans((start, end) for start, end in spans if start < end <= len(text))
