"""The editors' dashboard: the to-do list, the scoring queue, progress and history."""

from flask import Blueprint, Response, render_template, request

from diglot_core.editing import history, reviews
from diglot_core.editing.links import Agreement
from diglot_core.editing.orphaned import orphaned_work
from diglot_core.editing.progress import scoring
from diglot_core.editing.queue import doubtful_pairs, examples_of, next_task
from diglot_core.editing.reports import ReaderReport, open_reports
from diglot_core.exports.gold import gold_lines
from diglot_core.model.roles import AccountRole
from diglot_core.store.edits.log import EditLog
from diglot_core.store.edits.pending import count_pending
from diglot_core.store.uploads import has_worker
from portal.accounts.access import needs, signed_in
from portal.load.views import download
from portal.pages.passages import example
from portal.preferences import current_preferences
from portal.site import current_corpus

blueprint = Blueprint("dashboard", __name__, url_prefix="/edit")
_LISTED = 30
_EXAMPLES = 4


@blueprint.get("/")
@needs(AccountRole.EDITOR)
def page() -> str:
    corpus = current_corpus()
    langs = corpus.langs()
    with corpus.store.database.reading() as connection:
        log = EditLog(connection)
        reports = [(edit, edit.read(ReaderReport)) for edit in open_reports(log)]
        orphaned = orphaned_work(log)
        records = {each.id: history.history_item(log.get(each.id)) for each in orphaned[:_LISTED]}
    reported = corpus.store.pairs([report.pair for _, report in reports[:_LISTED]])
    alignments, doubtful = reviews.linked_pairs(corpus), doubtful_pairs(corpus, _LISTED)
    pending = count_pending(corpus.store.database)
    return render_template(
        "editing/dashboard.html",
        langs=langs,
        listed=_LISTED,
        alignments=alignments,
        reports=reports,
        reported={stored.id: stored for stored in reported},
        doubtful=doubtful,
        orphaned=orphaned,
        records=records,
        pending=pending,
        has_worker=pending and has_worker(corpus.store.database),
    )


@blueprint.get("/queue")
@needs(AccountRole.EDITOR)
def queue() -> str:
    corpus, preferences = current_corpus(), current_preferences()
    skipped = request.args.getlist("skip")
    task = next_task(corpus, signed_in().name, skipped)
    results = examples_of(corpus, task, _EXAMPLES) if task else None
    return render_template(
        "editing/queue.html",
        task=task,
        results=results,
        skipped=skipped[-_LISTED:],
        examples=[example(hit, preferences) for hit in results.hits] if results else [],
    )


@blueprint.get("/progress")
@needs(AccountRole.EDITOR)
def progress() -> str:
    corpus = current_corpus()
    alignments, scores = reviews.linked_pairs(corpus), scoring(corpus.curations.refreshed())
    with corpus.store.database.reading() as connection:
        log = EditLog(connection)
        agreements = [found for each in alignments if (found := reviews.agreement_on(log, each))]
    return render_template(
        "editing/progress.html",
        scoring=scores,
        statuses=[each.review.status for each in alignments],
        agreement=sum(agreements, Agreement()) if agreements else None,
    )


@blueprint.get("/history")
@needs(AccountRole.EDITOR)
def history_page() -> str:
    corpus = current_corpus()
    filters = {name: request.args.get(name, "") for name in ("author", "topic", "pair")}
    before = min(max(request.args.get("before", 0, type=int), 0), 2**31 - 1)
    with corpus.store.database.reading() as connection:
        records = history.history(EditLog(connection), signed_in().name, before, **filters)
    langs, has_more = corpus.langs(), len(records) == history.PAGE
    return render_template("editing/history.html", records=records, has_more=has_more, langs=langs)


@blueprint.get("/gold.txt")
@needs(AccountRole.EDITOR)
@download
def gold() -> Response:
    headers = {"Content-Disposition": "attachment; filename=gold.txt"}
    return Response(gold_lines(current_corpus()), mimetype="text/plain", headers=headers)
