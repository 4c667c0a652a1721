"""Elasticsearch's JSON: mappings, requests and replies."""

import json
import re
from collections.abc import Sequence
from typing import Any, assert_never

from diglot_core.index.engines.base import (
    ID,
    RANK,
    STAMP,
    TAIL,
    EngineReply,
    EngineRequest,
    Facet,
    IndexSchema,
    SortKey,
    id_of,
)
from diglot_core.index.engines.query import AllOf, AnyOf, Phrase, Prefix, Query, Terms, simplified

Json = dict[str, Any]

_MAX_TERMS = 60_000
"""Just under the server's limits on buckets and on the terms of one clause."""
_LONGEST_REGEX = 1000
"""The server's limit, in UTF-16 units."""


def mappings(schema: IndexSchema) -> Json:
    number, keyword = {"type": "long", "index": False}, {"type": "keyword"}
    text = {"type": "text", "analyzer": "whitespace", "norms": False}
    return {
        "dynamic": "strict",
        "_source": {"enabled": False},  # the store has the pairs
        "properties": {
            ID: {"type": "keyword", "index": False, "doc_values": False},
            **dict.fromkeys((TAIL, STAMP, RANK), number),
            **dict.fromkeys(schema.counted, keyword),
            **dict.fromkeys(schema.ordered, text),
        },
    }


def search_body(request: EngineRequest) -> Json:
    """Builds one request for the hits, their order and all counts.

    Bands become descending scores. The main query covers every pair that any count needs, and a
    post-filter narrows the hits.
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
        order = [{"_score": "desc"}, {RANK: "asc"}, {TAIL: "asc"}]
        body |= {"stored_fields": "_none_", "sort": order}
        if request.after:
            body["search_after"] = [len(bands) - request.after.band, request.after.rank, 1 << 62]
    aggs = body["aggs"] = {}
    if request.facets:
        facets = {
            f"{number}-{part}": _terms(facet, include)
            for number, facet in enumerate(request.facets)
            for part, include in enumerate(_includes(facet))
        }
        within = request.query if len(visited.parts) > 1 else AllOf()
        aggs["facets"] = {"filter": _compile(within), "aggs": facets}
    if request.counts:
        aggs["counts"] = {"filters": {"filters": [*map(_compile, request.counts)]}}
    if request.fingerprinted:
        stamps = {"stamps": {"sum": {"field": STAMP}}}
        aggs["fingerprint"] = {"filter": _compile(request.fingerprinted), "aggs": stamps}
    return body


def term_counts_body(field: str, terms: Sequence[str]) -> str:
    """A multi-search, as lines of JSON: a header and a search for each term."""
    header, options = {"allow_partial_search_results": False}, {"size": 0, "track_total_hits": True}
    searches = ({"query": {"term": {field: term}}, **options} for term in terms)
    return "".join(f"{json.dumps(header)}\n{json.dumps(each)}\n" for each in searches)


def reply(request: EngineRequest, body: Json) -> EngineReply:
    bands, aggs = len(request.bands) + 1, body.get("aggregations", {})
    sorts = (hit["sort"] for hit in body["hits"]["hits"])
    hits = [(SortKey(bands - round(score), rank), id_of(rank, tail)) for score, rank, tail in sorts]
    facets = [
        {
            bucket["key"]: bucket["doc_count"]
            for part in range(len(_includes(facet)))
            for bucket in aggs["facets"][f"{number}-{part}"]["buckets"]
        }
        for number, facet in enumerate(request.facets)
    ]
    counts = [b["doc_count"] for b in aggs["counts"]["buckets"]] if request.counts else []
    marked = aggs.get("fingerprint")
    fingerprint = (marked["doc_count"], int(marked["stamps"]["value"])) if marked else (0, 0)
    return EngineReply(body["hits"]["total"]["value"], hits, facets, counts, fingerprint)


def incomplete_facets(request: EngineRequest, body: Json) -> list[int]:
    """The numbers of the facets that had more terms than one aggregation gives."""

    def is_cut(facet: Facet, found: Json) -> bool:
        return bool(found["doc_count_error_upper_bound" if facet.most else "sum_other_doc_count"])

    return [
        number
        for number, facet in enumerate(request.facets)
        for part in range(len(_includes(facet)))
        if is_cut(facet, body["aggregations"]["facets"][f"{number}-{part}"])
    ]


def term_page_body(query: Query, field: str, after: str) -> Json:
    """Asks for the counts of the terms that follow one, in the order of their bytes."""
    source = {"term": {"terms": {"field": field}}}
    page = {"composite": {"size": _MAX_TERMS, "sources": [source], "after": {"term": after}}}
    return {"query": {"bool": {"filter": _compile(query)}}, "size": 0, "aggs": {"page": page}}


def _includes(facet: Facet) -> list[str]:
    """Regular expressions for a facet's terms: one for all prefixes, unless that is too long."""
    each = [re.sub(r'([.?+*|{}\[\]()"\\#@&<>~^-])', r"\\\1", p) + ".*" for p in facet.prefixes]
    joined = "|".join(each)
    return [joined] if 0 < len(joined.encode("utf-16-le")) <= 2 * _LONGEST_REGEX else each


def _terms(facet: Facet, include: str) -> Json:
    """A terms aggregation. It is exact unless `incomplete_facets` names it."""
    sizes = {"size": facet.most or _MAX_TERMS, "shard_size": _MAX_TERMS}
    return {"terms": {"field": facet.field, "include": include, **sizes}}


def _compile(query: Query) -> Json:
    """Simplifies and compiles a query, since the server limits its depth and its clauses."""
    return _clause(simplified(query))


def _clause(query: Query) -> Json:
    match query:
        case Terms(field, terms) if len(terms) > _MAX_TERMS:
            starts = range(0, len(terms), _MAX_TERMS)
            return _clause(AnyOf(tuple(Terms(field, terms[n : n + _MAX_TERMS]) for n in starts)))
        case Terms(field, terms):
            return {"terms": {"_id" if field == ID else field: list(terms)}}
        case Phrase(field, terms):
            return {"match_phrase": {field: " ".join(terms)}}
        case Prefix(field, start):
            return {"prefix": {field: start}}
        case AnyOf(()):
            return {"match_none": {}}
        case AnyOf(parts):
            return {"bool": {"should": [_clause(p) for p in parts], "minimum_should_match": 1}}
        case AllOf(parts, exceptions):
            required = [_clause(part) for part in parts] or [{"match_all": {}}]
            return {"bool": {"filter": required, "must_not": [_clause(p) for p in exceptions]}}
    assert_never(query)
