"""Elasticsearch, through the official client. Searches go to an alias."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from uuid import uuid4

from elasticsearch import ApiError, Elasticsearch, NotFoundError, TransportError, helpers

from corpus.engines import elastic_bodies as bodies
from corpus.engines.base import Engine, Entry, Layout, Reply, Request
from corpus.engines.elastic_client import connect
from corpus.errors import UnavailableError
from corpus.settings import Settings

_WRITE_SECONDS = 120


class ElasticEngine(Engine):
    def __init__(self, settings: Settings, corpus_id: Callable[[], str], layout: Layout) -> None:
        self._settings, self._corpus_id, self._layout = settings, corpus_id, layout
        self._client = connect(settings)

    @cached_property
    def _alias(self) -> str:
        return f"diglot-{self._corpus_id()}"

    @property
    def _patient(self) -> Elasticsearch:
        return self._client.options(request_timeout=_WRITE_SECONDS)

    def checkpoint(self) -> str | None:
        with _explained():
            try:
                (index,) = self._client.indices.get_mapping(index=self._alias).body.values()
            except NotFoundError:
                return None
        return str(index["mappings"]["_meta"]["checkpoint"])

    def apply(self, stale: Sequence[str], entries: Sequence[Entry], checkpoint: str) -> None:
        gone = set(stale).difference(entry.id for entry in entries)
        with _explained():
            self._load(self._alias, gone, entries, require_alias=True)
            self._patient.indices.put_mapping(index=self._alias, meta={"checkpoint": checkpoint})

    def rebuild(self, entries: Iterable[Entry], checkpoint: str) -> int:
        name, indices = f"{self._alias}-{uuid4().hex[:8]}", self._patient.indices
        mappings = bodies.mappings(self._layout) | {"_meta": {"checkpoint": checkpoint}}
        # Writers refresh when a batch is whole.
        settings = {"refresh_interval": "-1", "auto_expand_replicas": "0-1"}
        with _explained():
            indices.create(index=name, mappings=mappings, settings=settings)
            written = self._load(name, (), entries, require_alias=False)
            if (held := self._patient.count(index=name)["count"]) != written:
                raise UnavailableError(
                    f"The new index holds {held} of {written} pairs; it is unused."
                )
            ours = indices.get_alias(index=f"{self._alias}-*").body
            old = [index for index in ours if index != name]
            live = [index for index in old if self._alias in ours[index]["aliases"]]
            moves = [{"remove": {"index": index, "alias": self._alias}} for index in live]
            indices.update_aliases(actions=[*moves, {"add": {"index": name, "alias": self._alias}}])
            for index in old:
                indices.delete(index=index)
        return written

    def search(self, request: Request) -> Reply:
        try:
            return self._search(request)
        except UnavailableError as error:
            if not isinstance(error.__cause__, ApiError):
                raise
            # A rebuild may have dropped the index that the alias meant a moment ago.
            return self._search(request)

    def _search(self, request: Request) -> Reply:
        with _explained():
            found = self._client.search(
                index=self._alias,
                body=bodies.search_body(request),
                allow_partial_search_results=False,
            )
        return bodies.reply(request, found.body)

    def _load(
        self, index: str, gone: Iterable[str], entries: Iterable[Entry], *, require_alias: bool
    ) -> int:
        actions = chain[bodies.Json](
            ({"_op_type": "delete", "_id": pair_id} for pair_id in gone),
            ({"_id": entry.id, "_source": bodies.source(entry, self._layout)} for entry in entries),
        )
        results = helpers.streaming_bulk(
            self._patient,
            actions,
            chunk_size=1000,
            max_retries=6,
            initial_backoff=1,
            raise_on_error=False,
            index=index,
            require_alias=require_alias,
        )
        written = 0
        for succeeded, result in results:
            ((action, item),) = result.items()
            if not succeeded and item.get("result") != "not_found":
                cause = item.get("error", item["status"])
                raise UnavailableError(f"The search server refused pair {item['_id']}: {cause}")
            written += action == "index"
        self._patient.indices.refresh(index=index)
        return written


@contextmanager
def _explained() -> Iterator[None]:
    """Messages name no address, since readers see them and the address may hold a password."""
    try:
        yield
    except NotFoundError as error:
        raise UnavailableError("The search index is being built. Try again shortly.") from error
    except ApiError as error:
        refused = error.meta.status in (401, 403)
        cause = "check the password or API key" if refused else error.message
        raise UnavailableError(f"The search server said {error.meta.status}: {cause}") from error
    except TransportError as error:
        raise UnavailableError(
            f"The search server does not answer ({type(error).__name__}). "
            "Check that it is running, and that DIGLOT_SEARCH_URL is right."
        ) from error
