"""OpenSearch's own client, from the `opensearch` extra."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import opensearchpy
from opensearchpy import helpers

from diglot_core.index.engines.elastic_bodies import Json
from diglot_core.index.engines.elastic_client import (
    WRITE_SECONDS,
    Address,
    NoResponseError,
    RefusedError,
)


class OpenSearchClient:
    def __init__(self, address: Address) -> None:
        self._client = opensearchpy.OpenSearch(
            address.url,
            headers=dict(address.headers),
            timeout=WRITE_SECONDS,
            max_retries=0,
            pool_maxsize=10,
            verify_certs=True,
            **address.trust,
        )

    def send(self, method: str, target: str, body: Json | str | None, seconds: float) -> Json:
        transport = self._client.transport
        with _explained():
            return dict(transport.perform_request(method, target, body=body, timeout=seconds))

    def bulk(self, actions: Iterable[Json], **options: Any) -> Iterator[tuple[bool, Json]]:
        with _explained():
            yield from helpers.streaming_bulk(self._client, actions, **options)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except opensearchpy.TransportError as error:
        if isinstance(error.status_code, int):
            raise RefusedError(error.status_code, error.error) from error
        raise NoResponseError(error) from error
    except opensearchpy.SerializationError as error:
        raise NoResponseError(error) from error
