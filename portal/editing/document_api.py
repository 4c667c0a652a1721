"""API endpoints that describe, remove and recover documents."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from diglot_core.curation.details import DetailsEdit
from diglot_core.curation.documents import Curator
from diglot_core.editing.indexing import index_briefly
from diglot_core.model.roles import AccountRole
from diglot_core.model.schemas import Short
from portal.accounts.access import api_post, signed_in
from portal.editing.schemas import Count, WriteResult
from portal.endpoints import PREFIX
from portal.site import current_corpus

blueprint = Blueprint("document_api", __name__, url_prefix=PREFIX)


class Removal(Struct, frozen=True):
    version: Annotated[Short, Meta(description="Of the text that you saw, if you have it.")] = ""


class RemovedNumber(Struct, frozen=True):
    number: Annotated[Count, Meta(description="From the page of removed documents.")]


def _curator() -> Curator:
    return Curator(current_corpus().store, signed_in().name)


def _indexed(has_changed: bool) -> WriteResult:
    index_briefly(current_corpus())
    return WriteResult(has_changed)


@api_post(blueprint, "/documents/<document_id>/details")
def describe(body: DetailsEdit, document_id: str) -> WriteResult:
    """Change a document's title, author, access or other details."""
    return _indexed(_curator().describe(document_id, body))


@api_post(blueprint, "/documents/<document_id>/remove")
def remove(body: Removal, document_id: str) -> WriteResult:
    """Remove a document. For thirty days it can be recovered."""
    return _indexed(_curator().remove(document_id, body.version))


@api_post(blueprint, "/removed/recover")
def recover(body: RemovedNumber) -> WriteResult:
    """Bring a removed document back, with its editors' work."""
    _curator().recover(body.number)
    return _indexed(True)


@api_post(blueprint, "/removed/purge", AccountRole.ADMIN)
def purge(body: RemovedNumber) -> WriteResult:
    """Delete a removed document for good."""
    _curator().purge(body.number)
    return WriteResult(True)
