"""The corpus's public face: its name, the About page, and the catalogue of its texts."""

import re
from contextlib import suppress
from datetime import date

from flask import Blueprint, g, render_template, request
from msgspec import Struct

from diglot_core.concordance.catalogue import (
    CataloguePage,
    CatalogueRequest,
    MakeUp,
    catalogue_of,
)
from diglot_core.model.errors import DiglotError
from diglot_core.model.roles import AccountRole
from diglot_core.store.about import About, CorpusTitle, read_about, read_title
from portal.accounts.access import may
from portal.accounts.cookies import current_policy
from portal.endpoints import PREFIX, typed
from portal.site import current_corpus

blueprint = Blueprint("about", __name__)

_ADDRESS = re.compile(r"""(https?://[^\s<>"“”«»，。；）]*[^\s<>"“”«»，。；）.,;:!?)'])""")


class AboutReply(Struct, frozen=True):
    about: About
    seen: int
    size: MakeUp


@blueprint.get("/about")
def page() -> str:
    langs = current_corpus().store.langs() or ()
    return render_template("about.html", reply=_about(), langs=langs, today=date.today())


@blueprint.get("/catalogue")
def catalogue() -> str:
    asked = CatalogueRequest.parse(request.args)
    return render_template(
        "catalogue.html", asked=asked, found=catalogue_of(current_corpus()).page(asked)
    )


@blueprint.get(f"{PREFIX}/about")
@typed
def described() -> AboutReply:
    """The corpus's name and About page, its size, and its make-up."""
    return _about()


@blueprint.get(f"{PREFIX}/catalogue")
@typed
def listed(query: CatalogueRequest) -> CataloguePage:
    """A page of the corpus's documents, with their licences."""
    return catalogue_of(current_corpus()).page(query)


@blueprint.app_template_global()
def corpus_title() -> CorpusTitle:
    """Empty if the store cannot be read, since error pages ask too, or if the corpus is private."""
    if "corpus_title" not in g:
        g.corpus_title = CorpusTitle()
        if may(AccountRole.READER) or not current_policy().private:
            with suppress(DiglotError):
                g.corpus_title = read_title(current_corpus().store.database)
    title: CorpusTitle = g.corpus_title
    return title


@blueprint.app_template_filter()
def around_addresses(text: str) -> list[str]:
    """Splits a text so that its web addresses are every second item."""
    return _ADDRESS.split(text)


def _about() -> AboutReply:
    return AboutReply(
        *read_about(current_corpus().store.database), catalogue_of(current_corpus()).make_up()
    )
