"""The /healthz endpoint, for load balancers and container health checks."""

from flask import Blueprint, Response

from diglot_core.index.engines.base import ID, EngineRequest, NoIndexError
from diglot_core.index.engines.query import Terms
from portal.site import current_corpus

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def health() -> dict[str, str]:
    """Answers 503 if the store or the search server is down, or indexing fails."""
    corpus = current_corpus()
    if corpus.store.langs() is None:
        return {"status": "empty"}
    try:
        # A cluster still lists an index that has lost a shard, so only a search tells.
        corpus.engine.search(EngineRequest(Terms(ID, ("none",))))
        corpus.columns.snapshot()
    except NoIndexError:
        if corpus.index.backoff.last():
            raise
        return {"status": "indexing"}
    return {"status": "ok"}


@blueprint.after_request
def _keep_from_caches(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response
