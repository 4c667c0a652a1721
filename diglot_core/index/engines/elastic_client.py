"""HTTP access to the search server, through Elasticsearch's client or else OpenSearch's.

Messages name no address, since readers see them and the address may hold a password.
"""

import time
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import unquote, urlencode, urlsplit

import elasticsearch
from elasticsearch import helpers

from diglot_core.index.engines.elastic_bodies import Json
from diglot_core.model.errors import InputError, UnavailableError
from diglot_core.model.settings import Settings
from diglot_core.system.circuit_breaker import CircuitBreaker, waited

WRITE_SECONDS = 120
_BULK = {"chunk_size": 1000, "max_retries": 6, "initial_backoff": 1, "raise_on_error": False}
"""What the server is too busy for (429) is sent again after 1, 2, 4, 8, 16 and 32 seconds."""
_JSON = {"accept": "application/json", "content-type": "application/json"}


class RefusedError(UnavailableError):
    """The server answered, with an error."""

    def __init__(self, status: int, cause: str) -> None:
        if status == 404:
            super().__init__("The search index is being built. Try again shortly.")
        elif status in (401, 403):
            super().__init__(
                "The search server said %(status)s: check the password or API key", status=status
            )
        else:
            super().__init__(
                "The search server said %(status)s: %(cause)s", status=status, cause=cause
            )
        self.status = status


class NoResponseError(UnavailableError):
    """The server did not answer."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(
            "The search server does not answer (%(cause)s). Check that it "
            "is running, and that DIGLOT_SEARCH_URL and DIGLOT_SEARCH_CA_FILE are right.",
            cause=type(cause).__name__,
        )


@dataclass(frozen=True)
class Address:
    url: str
    """Without the user and password."""
    headers: Mapping[str, str] = field(repr=False)
    trust: Mapping[str, Any]


class Client(Protocol):
    """What both clients provide. Each raises RefusedError and NoResponseError."""

    def send(self, method: str, target: str, body: Json | str | None, seconds: float) -> Json: ...

    def bulk(self, actions: Iterable[Json], **options: Any) -> Iterator[tuple[bool, Json]]: ...


class Server:
    def __init__(self, settings: Settings) -> None:
        self._address, self._seconds = _address(settings), settings.timeout
        self._breaker = CircuitBreaker(settings.timeout)
        self._client: Client | None = None

    def read(self, path: str, body: Json | str | None = None, **parameters: str) -> Json:
        """Sends a read request, with one retry inside the same time limit.

        The retry covers a stale connection, and an alias that moved during a search.
        """
        start, before = time.monotonic(), waited.get()
        deadline = start + self._seconds - (before or 0)
        try:
            with self._breaker.watching(before or 0):
                return self._read(_target(path, parameters), body, deadline)
        finally:
            if before is not None:
                waited.set(before + time.monotonic() - start)

    def write(self, method: str, path: str, body: Json | None = None, **parameters: str) -> Json:
        return self._connected().send(method, _target(path, parameters), body, WRITE_SECONDS)

    def bulk(self, actions: Iterable[Json], **options: Any) -> Iterator[tuple[bool, Json]]:
        """Whether each action succeeded, and what the server said of it."""
        return self._connected().bulk(actions, **_BULK | options)

    def _read(self, target: str, body: Json | str | None, deadline: float) -> Json:
        client, method = self._connected(), "POST" if body else "GET"
        try:
            return client.send(method, target, body, max(deadline - time.monotonic(), 0.01))
        except UnavailableError:
            if (left := deadline - time.monotonic()) < self._seconds / 2:
                raise
            return client.send(method, target, body, left)

    def _connected(self) -> Client:
        if self._client is None:
            official = _Elasticsearch(self._address)
            is_elastic = official.knows_server(self._seconds)
            self._client = official if is_elastic else _opensearch(self._address)
        return self._client


class _Elasticsearch:
    def __init__(self, address: Address) -> None:
        self._client = elasticsearch.Elasticsearch(
            address.url, headers=address.headers, max_retries=0, **address.trust
        )

    def knows_server(self, seconds: float) -> bool:
        """Whether the server is Elasticsearch, by a request that needs no cluster rights."""
        try:
            self.send("GET", "/diglot-none-*/_mapping", None, seconds)
        except elasticsearch.UnsupportedProductError:
            return False
        return True

    def send(self, method: str, target: str, body: Json | str | None, seconds: float) -> Json:
        client = self._client.options(request_timeout=seconds)
        headers = _JSON if body else {"accept": _JSON["accept"]}
        with self._explained():
            return dict(client.perform_request(method, target, headers=headers, body=body).body)

    def bulk(self, actions: Iterable[Json], **options: Any) -> Iterator[tuple[bool, Json]]:
        client = self._client.options(request_timeout=WRITE_SECONDS)
        with self._explained():
            yield from helpers.streaming_bulk(client, actions, **options)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except elasticsearch.UnsupportedProductError:
            raise
        except elasticsearch.ApiError as error:
            raise RefusedError(error.meta.status, error.message) from error
        except elasticsearch.TransportError as error:
            raise NoResponseError(error) from error


def _opensearch(address: Address) -> Client:
    try:
        from diglot_core.index.engines.opensearch_client import OpenSearchClient
    except ModuleNotFoundError as error:
        raise UnavailableError(
            "The search server is not Elasticsearch. For OpenSearch, run "
            '`pip install ".[opensearch]"` in Diglot\'s folder, or `pip install opensearch-py`.'
        ) from error
    return OpenSearchClient(address)


def _target(path: str, parameters: Mapping[str, str]) -> str:
    return f"{path}?{urlencode(parameters)}" if parameters else path


def _address(settings: Settings) -> Address:
    try:
        parts = urlsplit(settings.search_url or "")
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.path:
            raise ValueError
        port = "" if parts.port else {"http": ":80", "https": ":443"}[parts.scheme]
    except ValueError:
        raise InputError(
            "DIGLOT_SEARCH_URL must look like https://user:password@host:9200. "
            "In a password, write / ? # as %2F %3F %23."
        ) from None
    ca_file, key = settings.search_ca_file, settings.search_api_key
    if ca_file and not (parts.scheme == "https" and Path(ca_file).is_file()):
        raise InputError("DIGLOT_SEARCH_CA_FILE needs an https address and a file that exists.")
    if key and not (key.isascii() and key.isprintable()):
        raise InputError("DIGLOT_SEARCH_API_KEY must be the key's encoded form, on one line.")
    login, _, host = parts.netloc.rpartition("@")
    basic = login and f"Basic {b64encode(unquote(login).encode()).decode()}"
    authorization = f"ApiKey {key}" if key else basic
    return Address(
        f"{parts.scheme}://{host}{port}{parts.path.rstrip('/')}",
        {"authorization": authorization} if authorization else {},
        {"ca_certs": ca_file} if ca_file else {},
    )
