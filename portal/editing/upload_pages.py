"""Pages for adding texts: choosing files, the preview, progress, and the report on drafts."""

from typing import Any

from babel.dates import format_timedelta
from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from diglot_core.concordance.reading import PAGE
from diglot_core.curation import drafts
from diglot_core.curation.uploads import shown_details
from diglot_core.languages import languages
from diglot_core.model.pairs import StoredPair
from diglot_core.model.roles import AccountRole
from diglot_core.model.uploads import CHUNK_BYTES, MOST_FILES, Upload, UploadState
from diglot_core.store import unpublished, uploads
from diglot_core.store.document_history import utc_now
from diglot_core.store.queries import read_document
from diglot_core.store.unpublished import Unpublished
from portal.accounts.access import needs
from portal.editing.pair_pages import PAIRS_BEFORE, sentence_editor
from portal.editing.refusals import asks_for_options, place_name, worded
from portal.editing.schemas import number_in
from portal.editing.upload_api import current_upload
from portal.preferences import current_preferences
from portal.site import current_corpus

blueprint = Blueprint("uploads", __name__, url_prefix="/edit")
blueprint.add_app_template_filter(worded)
blueprint.add_app_template_filter(place_name)
_LISTED = 50
_SECONDS_TO_START = 5
"""A worker that has only just been started gets this long to make itself known."""


@blueprint.app_template_filter()
def duration(seconds: int) -> str:
    return format_timedelta(seconds, "minute", threshold=2, locale=current_preferences().lang)


@blueprint.get("/add")
@needs(AccountRole.EDITOR)
def new() -> str:
    corpus, unfinished = current_corpus(), []
    replaced, model = (
        corpus.store.document(name) if (name := request.args.get(key)) else None
        for key in ("replaces", "like")
    )
    if corpus.store.database.exists():
        with corpus.store.database.reading() as connection:
            unfinished = uploads.unfinished(connection)
    return render_template(
        "uploads/new.html",
        replaced=replaced,
        model=model,
        unfinished=unfinished[::-1],
        megabytes=corpus.settings.upload_megabytes,
        most_files=MOST_FILES,
        chunk_bytes=CHUNK_BYTES,
    )


@blueprint.get("/uploads/<upload_id>")
@needs(AccountRole.EDITOR)
def page(upload_id: str) -> str:
    with current_corpus().store.database.reading() as connection:
        upload = uploads.read(connection, upload_id)
        shown = {
            "details": shown_details(connection, upload),
            "replaced": read_document(connection, upload.replaces),
            "published": read_document(connection, upload.document_id),
            **(_report(connection, upload) if upload.state == UploadState.READY else {}),
        }
    name = "job" if upload.is_queued else "failed" if upload.error else upload.state
    return render_template(
        f"uploads/{name}.html",
        upload=upload,
        asks_for_options=asks_for_options(upload.error),
        lacks_worker=_lacks_worker(upload),
        **shown,
    )


@blueprint.get("/uploads/<upload_id>/progress")
@needs(AccountRole.EDITOR)
def progress(upload_id: str) -> str:
    """The part of a job's page that its script renews."""
    upload = current_upload(upload_id)
    return render_template(
        "uploads/progress.html", upload=upload, lacks_worker=_lacks_worker(upload)
    )


@blueprint.get("/uploads/<upload_id>/drafts/<number>")
@needs(AccountRole.EDITOR)
def draft_page(upload_id: str, number: str) -> ResponseReturnValue:
    with current_corpus().store.database.reading() as connection:
        upload = uploads.read(connection, upload_id)
        if upload.has_one_document or not (draft := _draft(connection, upload, number)):
            return redirect(url_for("uploads.page", upload_id=upload_id))
        flagged = _flagged(connection, draft)
    return render_template("uploads/draft.html", upload=upload, draft=draft, flagged=flagged)


@blueprint.get("/uploads/<upload_id>/drafts/<number>/text/<position>")
@needs(AccountRole.EDITOR)
def text(upload_id: str, number: str, position: str) -> ResponseReturnValue:
    with current_corpus().store.database.reading() as connection:
        if not (draft := _draft(connection, uploads.read(connection, upload_id), number)):
            return redirect(url_for("uploads.page", upload_id=upload_id))
        at = min(number_in(position), draft.document.pairs + draft.document.unpaired - 1)
        start = max(0, at - PAIRS_BEFORE)
        rows = drafts.rows_of(connection, draft.import_id, start, start + PAGE + 1)
    stretch = [StoredPair(r.named.id, draft.document, r.position, r.named.pair) for r in rows]
    place = {"upload_id": upload_id, "number": draft.import_id}
    return sentence_editor(stretch[at - start], stretch, languages(draft.contents.langs), place)


def _draft(connection: Connection, upload: Upload, number: str) -> Unpublished | None:
    if upload.state != UploadState.READY:
        return None
    return unpublished.numbered(connection, upload.owner_key, number_in(number))


def _report(connection: Connection, upload: Upload) -> dict[str, Any]:
    start = 0 if upload.has_one_document else number_in(request.args.get("start", ""))
    listed = unpublished.owned_by(connection, upload.owner_key, start=start, most=_LISTED)
    return {
        "totals": drafts.totals(connection, upload),
        "drafts": listed,
        "start": start,
        "page_size": _LISTED,
        "flagged": _flagged(connection, listed[0]) if upload.has_one_document and listed else None,
    }


def _flagged(connection: Connection, draft: Unpublished) -> dict[str, Any]:
    """A page of the draft's doubtful pairs, and of its unpaired sentences, as stretches."""
    report, found = draft.contents.report, {}
    for kind, ids in ("doubtful", report.doubtful), ("unpaired", report.unpaired):
        start = number_in(request.args.get(kind, ""))
        start = start if start < len(ids) else 0
        runs = drafts.stretches(connection, draft.import_id, ids[start : start + _LISTED])
        found[kind] = {"runs": runs, "start": start, "total": len(ids), "page_size": _LISTED}
    return found


def _lacks_worker(upload: Upload) -> bool:
    has_waited = (utc_now() - upload.changed).total_seconds() > _SECONDS_TO_START
    database = current_corpus().store.database
    return upload.is_queued and has_waited and not uploads.has_worker(database)
