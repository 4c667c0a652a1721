"""Editors' pages for documents: the list, one document, the removed ones, and their history."""

from functools import cache

from babel import Locale
from flask import Blueprint, render_template, request

from diglot_core.curation import listing
from diglot_core.curation.documents import Curator
from diglot_core.model.details import details_of
from diglot_core.model.errors import NotFoundError
from diglot_core.model.roles import AccountRole
from diglot_core.store import document_history
from diglot_core.store.queries import read_document
from portal.accounts.access import needs
from portal.editing.schemas import number_in
from portal.localisation import language_name
from portal.preferences import current_preferences
from portal.site import current_corpus

blueprint = Blueprint("curation", __name__, url_prefix="/edit")


@blueprint.app_template_global()
def events_a_page() -> int:
    return document_history.PAGE


@blueprint.app_template_global()
def other_languages() -> list[tuple[str, str]]:
    """The languages that a text may have been written in, as tags and names."""
    return _languages(current_preferences().lang)


@cache
def _languages(interface: str) -> list[tuple[str, str]]:
    tags = (tag for tag in map(str, Locale(interface).languages) if len(tag) == 2 and tag.islower())
    named = ((tag, language_name(tag)) for tag in tags)
    return sorted((each for each in named if each[0] != each[1]), key=lambda each: each[1])


@blueprint.get("/documents")
@needs(AccountRole.EDITOR)
def documents() -> str:
    query, start = request.args.get("find", "")[:200], _number("start")
    with current_corpus().store.database.reading() as connection:
        found = listing.find_documents(connection, query, start)
    return render_template(
        "documents/list.html", found=found, query=query, start=start, page_size=listing.PAGE
    )


@blueprint.get("/documents/<document_id>")
@needs(AccountRole.EDITOR)
def document(document_id: str) -> str:
    store = current_corpus().store
    with store.database.reading() as connection:
        found = read_document(connection, document_id)
        events = document_history.events(connection, document_id, _number("before"))
    removed = Curator(store).removed(document_id, most=listing.PAGE)
    if not (found or events or removed):
        raise NotFoundError("No document is called “%(name)s”.", name=document_id)
    return render_template(
        "documents/document.html",
        document=found,
        details=found and details_of(found.metadata),
        version=found and store.content_hash(found),
        first_pair=found and next(iter(list(store.pairs_of(found, 0, 1))), None),
        langs=store.langs(),
        removed=removed,
        events=events,
    )


@blueprint.get("/removed")
@needs(AccountRole.EDITOR)
def removed() -> str:
    start = _number("start")
    kept = Curator(current_corpus().store).removed(start=start, most=listing.PAGE + 1)
    return render_template(
        "documents/removed.html", removed=kept, start=start, page_size=listing.PAGE
    )


@blueprint.get("/document-history")
@needs(AccountRole.EDITOR)
def history() -> str:
    with current_corpus().store.database.reading() as connection:
        events = document_history.events(connection, before=_number("before"))
    return render_template("documents/history.html", events=events)


def _number(name: str) -> int:
    return number_in(request.args.get(name, ""))
