"""Elasticsearch's JSON: mappings, requests and replies."""

import re
from typing import Any, assert_never

from corpus.engines.base import ID, Entry, Layout, Place, Reply, Request, Tally
from corpus.query import AllOf, AnyOf, Phrase, Query, Terms, Wildcard

Json = dict[str, Any]

_MOST_TERMS = 60_000
"""Just under the server's limit on buckets, and far above any word's number of translations."""


def mappings(layout: Layout) -> Json:
    ordered = {"type": "text", "analyzer": "whitespace", "norms": False}
    return {
        "dynamic": "strict",
        "properties": {
            "rank": {"type": "long"},
            **{field: {"type": "keyword"} for field in layout.term_fields},
            **dict.fromkeys(layout.ordered_fields, ordered),
        },
    }


def source(entry: Entry, layout: Layout) -> Json:
    return {"rank": entry.rank} | {
        field: " ".join(terms) if field in layout.ordered_fields else list(terms)
        for field, terms in entry.fields.items()
    }


def search_body(request: Request) -> Json:
    """Bands become falling scores, so that one request gives hits, order and counts."""
    bands = [*request.bands, AllOf()]
    scored = [
        {"constant_score": {"filter": _compile(band), "boost": len(bands) - number}}
        for number, band in enumerate(bands)
    ]
    matching: Json = {"filter": _compile(request.query)}
    body: Json = {"query": {"bool": matching}, "size": request.limit, "track_total_hits": True}
    if request.narrowing:
        body["post_filter"] = _compile(request.narrowing)
    if request.limit:
        matching["must"] = {"dis_max": {"queries": scored}}
        body |= {"_source": False, "sort": [{"_score": "desc"}, {"rank": "asc"}]}
        if request.after:
            body["search_after"] = [len(bands) - request.after.band, request.after.rank]
    body["aggs"] = {f"tally{n}": _terms(tally) for n, tally in enumerate(request.tallies)}
    if request.counts:
        filters = {"filters": {"filters": [_compile(counted) for counted in request.counts]}}
        body["aggs"]["all"] = {"global": {}, "aggs": {"counts": filters}}
    return body


def reply(request: Request, body: Json) -> Reply:
    bands, sums = len(request.bands) + 1, body.get("aggregations", {})
    hits = [
        (Place(bands - round(hit["sort"][0]), hit["sort"][1]), hit["_id"])
        for hit in body["hits"]["hits"]
    ]
    tallies = [
        {bucket["key"]: bucket["doc_count"] for bucket in sums[f"tally{number}"]["buckets"]}
        for number in range(len(request.tallies))
    ]
    counts = [b["doc_count"] for b in sums["all"]["counts"]["buckets"]] if request.counts else []
    return Reply(body["hits"]["total"]["value"], hits, tallies, counts)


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
        case Wildcard(field, pieces):
            literals = (re.sub(r"([*?\\])", r"\\\1", piece) for piece in pieces)
            return {"wildcard": {field: "*".join(literals)}}
        case AnyOf(()):
            return {"match_none": {}}
        case AnyOf(parts):
            return {"bool": {"should": [_compile(p) for p in parts], "minimum_should_match": 1}}
        case AllOf(parts, exceptions):
            required = [_compile(part) for part in parts] or [{"match_all": {}}]
            return {"bool": {"filter": required, "must_not": [_compile(p) for p in exceptions]}}
    assert_never(query)
