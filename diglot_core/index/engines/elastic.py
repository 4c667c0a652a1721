"""Elasticsearch and OpenSearch. Searches go to an alias."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain
from uuid import uuid4

from diglot_core.index.engines import elastic_bodies as bodies
from diglot_core.index.engines.base import (
    Engine,
    EngineReply,
    EngineRequest,
    IndexDocument,
    IndexSchema,
    NoIndexError,
)
from diglot_core.index.engines.elastic_client import NoResponseError, RefusedError, Server
from diglot_core.index.engines.query import Query
from diglot_core.model.errors import UnavailableError
from diglot_core.model.settings import Settings


class ElasticEngine(Engine):
    def __init__(
        self, settings: Settings, corpus_id: Callable[[], str], schema: IndexSchema
    ) -> None:
        self._settings, self._corpus_id, self._index_schema = settings, corpus_id, schema
        self._server = Server(settings)

    @cached_property
    def _alias(self) -> str:
        return f"diglot-{self._corpus_id()}"

    def checkpoint(self) -> str | None:
        try:
            indices = self._server.read(f"/{self._alias}/_mapping")
        except RefusedError as error:
            if error.status == 404:
                return None
            raise
        metas = [index["mappings"].get("_meta", {}) for index in indices.values()]
        return str(metas[0].get("checkpoint", "")) if len(metas) == 1 else None

    def apply(
        self, stale: Sequence[str], documents: Sequence[IndexDocument], checkpoint: str
    ) -> None:
        gone = set(stale).difference(document.id for document in documents)
        self._load(self._alias, gone, documents, require_alias=True)
        self._server.write("PUT", f"/{self._alias}/_mapping", {"_meta": {"checkpoint": checkpoint}})

    def rebuild(
        self, documents: Iterable[IndexDocument], checkpoint: str, *, low_memory: bool
    ) -> int:
        self._remove_unused()
        try:
            written = self._build(documents, checkpoint)
        except NoResponseError:
            raise  # tidying up would wait as long again
        except BaseException:
            with suppress(UnavailableError):
                self._remove_unused()
            raise
        self._remove_unused()
        return written

    def search(self, request: EngineRequest) -> EngineReply:
        found = self._search(bodies.search_body(request))
        reply = bodies.reply(request, found)
        for number in set(bodies.incomplete_facets(request, found)):
            facet = request.facets[number]
            terms = [t for p in facet.prefixes for t in self._terms(request.query, facet.field, p)]
            terms.sort(key=lambda term: (-term[1], term[0]))
            reply.facets[number] = dict(terms[: facet.most])
        return reply

    def _search(self, body: bodies.Json) -> bodies.Json:
        with self._searching():
            path = f"/{self._alias}/_search"
            return self._server.read(path, body, allow_partial_search_results="false")

    def _terms(self, query: Query, field: str, prefix: str) -> Iterator[tuple[str, int]]:
        """Counts the terms that start so, a page at a time."""
        after = prefix and prefix[:-1] + chr(ord(prefix[-1]) - 1) + chr(sys.maxunicode)
        while True:
            page = self._search(bodies.term_page_body(query, field, after))["aggregations"]["page"]
            for bucket in page["buckets"]:
                if not (after := bucket["key"]["term"]).startswith(prefix):
                    return
                yield after, bucket["doc_count"]
            if not page["buckets"]:
                return

    def count_terms(self, field: str, terms: Sequence[str]) -> list[int]:
        # A search for one term is answered from the term dictionary. An aggregation reads pairs.
        path, body = f"/{self._alias}/_msearch", bodies.term_counts_body(field, terms)
        with self._searching():
            replies = self._server.read(path, body)["responses"]
            if failed := next((each for each in replies if "error" in each), None):
                raise RefusedError(failed["status"], failed["error"]["type"])
        return [each["hits"]["total"]["value"] for each in replies]

    @contextmanager
    def _searching(self) -> Iterator[None]:
        try:
            yield
        except RefusedError as error:
            if error.status == 404 or (
                error.status == 400 and not self._index_schema.matches(self.checkpoint() or "")
            ):
                raise NoIndexError from error
            raise

    def _build(self, documents: Iterable[IndexDocument], checkpoint: str) -> int:
        name, write = f"{self._alias}-{uuid4().hex[:8]}", self._server.write
        mappings = bodies.mappings(self._index_schema) | {"_meta": {"checkpoint": checkpoint}}
        settings = {
            "number_of_shards": self._settings.search_shards,
            "auto_expand_replicas": "0-1",
            "refresh_interval": "-1",  # writers refresh when a batch is whole
        }
        write("PUT", f"/{name}", {"mappings": mappings, "settings": settings})
        written = self._load(name, (), documents, require_alias=False)
        if (held := write("GET", f"/{name}/_count")["count"]) != written:
            raise UnavailableError(
                "The new index holds %(held)s of %(all)s pairs; it is unused.",
                held=held,
                all=written,
            )
        live = [index for index, is_live in self._indices().items() if is_live]
        moves = [{"remove": {"index": index, "alias": self._alias}} for index in live]
        moves.append({"add": {"index": name, "alias": self._alias}})
        write("POST", "/_aliases", {"actions": moves})
        return written

    def _indices(self) -> dict[str, bool]:
        """This corpus's indices, each with whether the alias points to it."""
        found = self._server.write("GET", f"/{self._alias}-*/_alias")
        return {index: self._alias in about["aliases"] for index, about in found.items()}

    def _remove_unused(self) -> None:
        for index, is_live in self._indices().items():
            if not is_live:
                self._server.write("DELETE", f"/{index}", ignore_unavailable="true")

    def _load(
        self,
        index: str,
        gone: Iterable[str],
        documents: Iterable[IndexDocument],
        *,
        require_alias: bool,
    ) -> int:
        actions = chain[bodies.Json](
            ({"_op_type": "delete", "_id": pair_id} for pair_id in gone),
            ({"_id": document.id, "_source": document.json.decode()} for document in documents),
        )
        written = 0
        for succeeded, result in self._server.bulk(
            actions, index=index, require_alias=require_alias
        ):
            ((action, item),) = result.items()
            if not succeeded and item.get("result") != "not_found":
                cause = item.get("error", item["status"])
                raise UnavailableError(
                    "The search server refused pair %(id)s: %(cause)s", id=item["_id"], cause=cause
                )
            written += action == "index"
        self._server.write("POST", f"/{index}/_refresh")
        return written
