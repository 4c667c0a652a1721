"""Pages for one pair: editing its links, editing its text, and reporting it."""

from collections.abc import Mapping, Sequence

import msgspec
from flask import Blueprint, render_template

from diglot_core.concordance.reading import PAGE
from diglot_core.editing import reviews
from diglot_core.languages import Languages
from diglot_core.model.errors import NotFoundError
from diglot_core.model.pairs import DOUBTFUL_PAIR, Pair, Side, StoredPair
from diglot_core.model.roles import AccountRole
from diglot_core.model.schemas import Hit
from diglot_core.model.tags import LinkTag, WordTag, tags_for
from diglot_core.store.edits.log import EditLog
from diglot_core.store.edits.rows import NamedPair
from diglot_core.system.quoting import quote
from portal.accounts.access import needs
from portal.accounts.cookies import current_policy
from portal.editing.editable_pairs import editable_pair, pair_version, stored_pair
from portal.site import current_corpus

blueprint = Blueprint("pairs", __name__)
PAIRS_BEFORE = 3


@blueprint.app_template_global()
def text_version(hit: Hit) -> str:
    """Returns the part of a pair's version that changes only with its text."""
    sides = Side(hit.match.text, ()), Side(hit.translation.text, ())
    is_in_order = hit.match.lang == current_corpus().langs()[0]
    return NamedPair(hit.id, Pair(sides if is_in_order else sides[::-1])).text_version


@blueprint.get("/edit/links/<pair_id>")
@needs(AccountRole.EDITOR)
def grid(pair_id: str) -> str:
    corpus = current_corpus()
    stored = stored_pair(corpus, pair_id)
    editable = editable_pair(corpus, stored)
    with corpus.store.database.reading() as connection:
        log = EditLog(connection)
        alignment = reviews.linked_pair_of(log, stored)
        agreement = alignment and reviews.agreement_on(log, alignment)
        linker = reviews.linker_of(log, stored.pair)
    return render_template(
        "editing/grid.html",
        stored=stored,
        editable=msgspec.to_builtins(editable),
        alignment=alignment,
        agreement=agreement,
        linker=linker,
        link_tags=tags_for(LinkTag, corpus.langs()),
        word_tags=tags_for(WordTag, corpus.langs()),
    )


@blueprint.get("/edit/text/<pair_id>")
@needs(AccountRole.EDITOR)
def text(pair_id: str) -> str:
    corpus = current_corpus()
    opened = stored_pair(corpus, pair_id)
    start = max(0, opened.position - PAIRS_BEFORE)
    stretch = list(corpus.store.pairs_of(opened.document, start, start + PAGE + 1))
    return sentence_editor(opened, stretch, corpus.languages())


def sentence_editor(
    opened: StoredPair,
    stretch: Sequence[StoredPair],
    languages: Languages,
    draft: Mapping[str, object] | None = None,
) -> str:
    """For a draft, `draft` has the values that its addresses are built from."""
    return render_template(
        "editing/text.html",
        draft=draft,
        opened=opened,
        stretch=stretch,
        page=PAGE,
        languages=languages,
        version=pair_version,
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
    quote([stored])
    return render_template("editing/report.html", stored=stored, langs=corpus.langs())
