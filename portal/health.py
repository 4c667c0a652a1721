"""For load balancers and container health checks."""

from flask import Blueprint, Response

from corpus.engines.base import ID, Request
from corpus.query import Terms
from portal.site import current_corpus

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def health() -> dict[str, str]:
    """503 if the store or the search server does not answer. An empty corpus is healthy."""
    corpus = current_corpus()
    if corpus.store.langs() is None:
        return {"status": "empty"}
    if corpus.engine.checkpoint() is None:
        return {"status": "indexing"}
    corpus.engine.search(
        Request(Terms(ID, ("none",)))
    )  # a cluster knows an index that has lost a shard
    return {"status": "ok"}


@blueprint.after_request
def _keep_from_caches(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response
