"""API endpoints that edit, review and report pairs."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from diglot_core.editing import reports, reviews
from diglot_core.editing.links import LinkEdit
from diglot_core.editing.pairs import PairEditor
from diglot_core.model.errors import InputError
from diglot_core.model.roles import AccountRole
from diglot_core.model.saved import Saved
from diglot_core.model.schemas import Short
from portal.accounts.access import api_post, current_account, limiter, needs, signed_in
from portal.editing.editable_pairs import EditablePair, editable_pair, stored_pair
from portal.editing.schemas import Comment, EditId, Seen
from portal.endpoints import PREFIX, typed
from portal.site import current_corpus

blueprint = Blueprint("pair_api", __name__, url_prefix=PREFIX)
_Text = Annotated[str, Meta(max_length=20_000)]
_Version = Annotated[Short, Meta(description="The `version` that you saw.")]
_A_FEW = Meta(min_length=1, max_length=4)


class NewLinks(LinkEdit, frozen=True, kw_only=True):
    seen: _Version


class NewSentences(Struct, frozen=True):
    pairs: Annotated[list[Short], _A_FEW, Meta(description="Ids of neighbours, in order.")]
    texts: Annotated[list[tuple[_Text, _Text]], _A_FEW, Meta(description="What replaces them.")]
    seen: Annotated[list[_Version], Meta(description="One for each pair.")]


class NewVisibility(Struct, frozen=True):
    hidden: bool = True
    seen: _Version | None = None


class NewReview(Struct, frozen=True):
    links: Annotated[EditId, Meta(description="The edit that is reviewed.")]
    status: reviews.Status
    comment: Comment = ""
    seen: Seen = 0
    digest: Annotated[
        Short, Meta(description="The `digest` that you saw. Needed once the words have changed.")
    ] = ""


class NewReport(Struct, frozen=True):
    comment: Comment = ""


def _editor() -> PairEditor:
    return PairEditor(current_corpus(), signed_in().name)


@blueprint.get("/pairs/<pair_id>/links", endpoint="sheet")  # clients know this operationId
@needs(AccountRole.EDITOR)
@typed
def links(pair_id: str) -> EditablePair:
    """A pair's tokens and links, to be edited."""
    corpus = current_corpus()
    return editable_pair(corpus, stored_pair(corpus, pair_id))


@api_post(blueprint, "/pairs/<pair_id>/links")
def link(body: NewLinks, pair_id: str) -> Saved:
    """Set a pair's links, and correct its lemmas."""
    return _editor().link(pair_id, body, body.seen)


@api_post(blueprint, "/pairs/<pair_id>/review")
def review(body: NewReview, pair_id: str) -> Saved:
    """Verify or dispute another editor's links."""
    decision = reviews.Review(body.status, body.comment)
    shown = reviews.ReviewedVersion(body.links, body.seen, body.digest)
    return reviews.review(current_corpus(), signed_in(), pair_id, decision, shown)


@api_post(blueprint, "/pairs/<pair_id>/hiding")
def hide(body: NewVisibility, pair_id: str) -> Saved:
    """Hide a pair from readers, or show it again."""
    return _editor().hide(pair_id, body.hidden, body.seen)


@api_post(blueprint, "/pairs/sentences")
def reword(body: NewSentences) -> Saved:
    """Correct, split, merge, shift or unpair sentences."""
    if len(body.seen) != len(body.pairs):
        raise InputError("Send one version as seen for each pair.")
    return _editor().reword(body.pairs, body.texts, body.seen)


@blueprint.post("/pairs/<pair_id>/reports")
@needs(None)
@limiter.limit("10 per hour")
@typed
def report(body: NewReport, pair_id: str) -> None:
    """Report a bad example. It needs no account."""
    account, database = current_account(), current_corpus().store.database
    reports.report(database, account.name if account else "", pair_id, body.comment)
