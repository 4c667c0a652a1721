"""The pages that are about one pair: its grid, its sentences, and a reader's report."""

import msgspec
from flask import Blueprint, render_template

from diglot_core.concordance.reading import PAGE
from diglot_core.editing import reviews
from diglot_core.index.pair_view import DOUBTFUL_PAIR
from diglot_core.model.errors import NotFoundError
from diglot_core.model.roles import AccountRole
from diglot_core.model.tags import LinkTag, WordTag
from diglot_core.store.edits.log import EditLog
from portal.accounts.access import needs
from portal.accounts.cookies import current_policy
from portal.editing.sheets import sheet_of, stored_pair, version
from portal.site import current_corpus

blueprint = Blueprint("pairs", __name__)
_LEAD_IN = 3


@blueprint.get("/edit/links/<pair_id>")
@needs(AccountRole.EDITOR)
def grid(pair_id: str) -> str:
    corpus = current_corpus()
    stored = stored_pair(corpus, pair_id)
    with corpus.store.database.reading() as connection:
        log = EditLog(connection)
        alignment = reviews.linked_pair_of(log, stored)
        agreement = alignment and reviews.agreement_on(log, alignment)
        linker = reviews.linker_of(log, stored.pair)
    return render_template(
        "editing/grid.html",
        stored=stored,
        sheet=msgspec.to_builtins(sheet_of(corpus, stored)),
        alignment=alignment,
        agreement=agreement,
        linker=linker,
        link_tags=list(LinkTag),
        word_tags=list(WordTag),
    )


@blueprint.get("/edit/text/<pair_id>")
@needs(AccountRole.EDITOR)
def text(pair_id: str) -> str:
    corpus = current_corpus()
    opened = stored_pair(corpus, pair_id)
    start = max(0, opened.position - _LEAD_IN)
    return render_template(
        "editing/text.html",
        opened=opened,
        stretch=list(corpus.store.pairs_of(opened.document, start, start + PAGE + 1)),
        page=PAGE,
        languages=corpus.languages(),
        version=version,
        doubtful=DOUBTFUL_PAIR,
    )


@blueprint.get("/report/<pair_id>")
def report(pair_id: str) -> str:
    if not current_policy().secret:
        raise NotFoundError("This corpus has no editors to report to.")
    corpus = current_corpus()
    stored = stored_pair(corpus, pair_id)
    if stored.pair.is_hidden:
        raise NotFoundError("The corpus holds no such pair.")
    return render_template("editing/report.html", stored=stored, langs=corpus.langs())
