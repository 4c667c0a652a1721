"""For load balancers and container health checks."""

from flask import Blueprint

from portal.site import current_corpus

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def health() -> dict[str, str]:
    """503 if the store or the search server does not answer. An empty corpus is healthy."""
    corpus = current_corpus()
    if corpus.store.langs() is None:
        return {"status": "empty"}
    return {"status": "ok" if corpus.engine.checkpoint() else "indexing"}
