"""Elasticsearch's JSON: mappings, requests and replies."""

import re
from typing import Any, assert_never

from corpus.engines.base import ID, STAMP, TAIL, Layout, Place, Reply, Request, Tally, id_of
from corpus.query import AllOf, AnyOf, Phrase, Query, Terms, Wildcard

Json = dict[str, Any]

_MOST_TERMS = 60_000
"""Just under the server's limit on buckets, and far above any word's number of translations."""


def mappings(layout: Layout) -> Json:
    number, keyword = {"type": "long", "index": False}, {"type": "keyword"}
    text = {"type": "text", "analyzer": "whitespace", "norms": False}
    return {
        "dynamic": "strict",
        "_source": {"enabled": False},  # the store has the pairs
        "properties": {
            ID: {"type": "keyword", "index": False, "doc_values": False},
            **dict.fromkeys((TAIL, STAMP, *layout.ranks), number),
            **dict.fromkeys(layout.counted, keyword),
            **dict.fromkeys(layout.unordered, text | {"index_options": "docs"}),
            **dict.fromkeys(layout.ordered, text),
        },
    }


def search_body(request: Request) -> Json:
    """Bands become falling scores, so that one request gives hits, order and counts.

    The server goes through the pairs that any part of the request is about, and no others.
    """
    others = [*request.counts, *filter(None, [request.fingerprinted])]
    visited = AnyOf(tuple(dict.fromkeys([request.query, *others])))
    matching: Json = {"filter": _compile(visited)}
    body: Json = {"query": {"bool": matching}, "size": request.limit, "track_total_hits": True}
    if request.narrowing or len(visited.parts) > 1:
        body["post_filter"] = _compile(request.narrowed)
    if request.limit:
        bands = [*request.bands, AllOf()]
        scored = [
            {"constant_score": {"filter": _compile(band), "boost": len(bands) - number}}
            for number, band in enumerate(bands)
        ]
        matching["must"] = {"dis_max": {"queries": scored}}
        order = [{"_score": "desc"}, {request.rank: "asc"}, {TAIL: "asc"}]
        body |= {"stored_fields": "_none_", "sort": order}
        if request.after:
            body["search_after"] = [len(bands) - request.after.band, request.after.rank, 1 << 62]
    sums = body["aggs"] = {}
    if request.tallies:
        tallies = {str(number): _terms(tally) for number, tally in enumerate(request.tallies)}
        within = request.query if len(visited.parts) > 1 else AllOf()
        sums["tallies"] = {"filter": _compile(within), "aggs": tallies}
    if request.counts:
        sums["counts"] = {"filters": {"filters": [*map(_compile, request.counts)]}}
    if request.fingerprinted:
        stamps = {"stamps": {"sum": {"field": STAMP}}}
        sums["fingerprint"] = {"filter": _compile(request.fingerprinted), "aggs": stamps}
    return body


def reply(request: Request, body: Json) -> Reply:
    bands, sums = len(request.bands) + 1, body.get("aggregations", {})
    sorts = (hit["sort"] for hit in body["hits"]["hits"])
    hits = [(Place(bands - round(score), rank), id_of(rank, tail)) for score, rank, tail in sorts]
    tallies = [
        {bucket["key"]: bucket["doc_count"] for bucket in sums["tallies"][str(number)]["buckets"]}
        for number in range(len(request.tallies))
    ]
    counts = [b["doc_count"] for b in sums["counts"]["buckets"]] if request.counts else []
    marked = sums.get("fingerprint")
    fingerprint = (marked["doc_count"], int(marked["stamps"]["value"])) if marked else (0, 0)
    return Reply(body["hits"]["total"]["value"], hits, tallies, counts, fingerprint)


def _terms(tally: Tally) -> Json:
    """Each shard gives all its terms, so the counts are exact."""
    escaped = (re.sub(r'([.?+*|{}\[\]()"\\#@&<>~^-])', r"\\\1", p) for p in tally.prefixes)
    include: str | list[str] = "|".join(f"{prefix}.*" for prefix in escaped) or []
    sizes = {"size": tally.most or _MOST_TERMS, "shard_size": _MOST_TERMS}
    return {"terms": {"field": tally.field, "include": include, **sizes}}


def _compile(query: Query) -> Json:
    match query:
        case Terms(field, terms):
            return {"terms": {"_id" if field == ID else field: list(terms)}}
        case Phrase(field, terms):
            return {"match_phrase": {field: " ".join(terms)}}
        case Wildcard(field, (start, "")):
            return {"prefix": {field: start}}
        case Wildcard(field, pieces):
            literals = (re.sub(r"([*?\\])", r"\\\1", piece) for piece in pieces)
            return {"wildcard": {field: "*".join(literals)}}
        case AnyOf(()):
            return {"match_none": {}}
        case AnyOf((part,)):
            return _compile(part)
        case AnyOf(parts):
            return {"bool": {"should": [_compile(p) for p in parts], "minimum_should_match": 1}}
        case AllOf(parts, exceptions):
            required = [_compile(part) for part in parts] or [{"match_all": {}}]
            return {"bool": {"filter": required, "must_not": [_compile(p) for p in exceptions]}}
    assert_never(query)
