"""Writes to pairs. Each docstring goes into the OpenAPI document."""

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
from portal.accounts.access import limiter, needs, signed_in, visitor
from portal.api.replies import PREFIX, typed
from portal.editing.shapes import Comment, Number, Seen, editors_write
from portal.editing.sheets import Sheet, sheet_of, stored_pair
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


class Hiding(Struct, frozen=True):
    hidden: bool = True
    seen: _Version | None = None


class NewReview(Struct, frozen=True):
    links: Annotated[Number, Meta(description="The edit that is reviewed.")]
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


@blueprint.get("/pairs/<pair_id>/links")
@needs(AccountRole.EDITOR)
@typed
def sheet(pair_id: str) -> Sheet:
    """A pair's tokens and links, to be edited."""
    corpus = current_corpus()
    return sheet_of(corpus, stored_pair(corpus, pair_id))


@editors_write(blueprint, "/pairs/<pair_id>/links")
def link(sent: NewLinks, pair_id: str) -> Saved:
    """Set a pair's links, and correct its lemmas."""
    return _editor().link(pair_id, sent, sent.seen)


@editors_write(blueprint, "/pairs/<pair_id>/review")
def review(sent: NewReview, pair_id: str) -> Saved:
    """Verify or dispute another editor's links."""
    said = reviews.Review(sent.status, sent.comment)
    shown = reviews.ReviewedVersion(sent.links, sent.seen, sent.digest)
    return reviews.review(current_corpus(), signed_in(), pair_id, said, shown)


@editors_write(blueprint, "/pairs/<pair_id>/hiding")
def hide(sent: Hiding, pair_id: str) -> Saved:
    """Keep a pair from readers, or show it again."""
    return _editor().hide(pair_id, sent.hidden, sent.seen)


@editors_write(blueprint, "/pairs/sentences")
def reword(sent: NewSentences) -> Saved:
    """Correct, split, merge, shift or unpair sentences."""
    if len(sent.seen) != len(sent.pairs):
        raise InputError("Send one version as seen for each pair.")
    return _editor().reword(sent.pairs, sent.texts, sent.seen)


@blueprint.post("/pairs/<pair_id>/reports")
@needs(None)
@limiter.limit("10 per hour")
@typed
def report(sent: NewReport, pair_id: str) -> None:
    """Report a bad example. It needs no account."""
    account, database = visitor(), current_corpus().store.database
    reports.report(database, account.name if account else "", pair_id, sent.comment)
