"""The connection to the search server."""

from typing import Any

from elastic_transport import HttpHeaders, Urllib3HttpNode
from elasticsearch import Elasticsearch

from corpus.errors import InputError
from corpus.settings import Settings

SEARCH_SECONDS = 10


class _PlainJsonNode(Urllib3HttpNode):
    """Lets the official client talk to OpenSearch, which has the same API for all that is used."""

    def perform_request(  # type: ignore[override]
        self, method: str, target: str, *, headers: HttpHeaders, **options: Any
    ) -> Any:
        plain = HttpHeaders(headers)
        for name in ("accept", "content-type"):
            if name in plain:
                plain[name] = plain[name].split(";")[0].replace("vnd.elasticsearch+", "")
        response = super().perform_request(method, target, headers=plain, **options)
        response.meta.headers.setdefault("x-elastic-product", "Elasticsearch")
        return response


def connect(settings: Settings) -> Elasticsearch:
    trust: dict[str, Any] = {"ca_certs": settings.search_ca_file} if settings.search_ca_file else {}
    try:
        return Elasticsearch(
            settings.search_url,
            api_key=settings.search_api_key,
            node_class=_PlainJsonNode,
            request_timeout=SEARCH_SECONDS,
            max_retries=1,
            **trust,
        )
    except ValueError:
        raise InputError(
            "DIGLOT_SEARCH_URL needs a scheme, a host and a port, as in https://localhost:9200. "
            "DIGLOT_SEARCH_CA_FILE, if set, needs https and a file that exists."
        ) from None
