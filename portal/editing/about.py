"""The form in which an admin names the corpus and writes its About page."""

from typing import Annotated

from flask import Blueprint, render_template
from msgspec import Meta

from diglot_core.editing.about import save_about
from diglot_core.model.roles import AccountRole
from diglot_core.model.saved import Saved
from diglot_core.store.about import MAX_LENGTHS, About, read_about
from portal.accounts.access import api_post, needs, signed_in
from portal.endpoints import PREFIX
from portal.site import current_corpus

blueprint = Blueprint("about_form", __name__)


class AboutChange(About, frozen=True):
    """A field that is left out becomes empty."""

    seen: Annotated[int, Meta(ge=0, description="The `seen` that GET gave.")] = 0


@blueprint.get("/about/edit")
@needs(AccountRole.ADMIN)
def page() -> str:
    about, seen = read_about(current_corpus().store.database)
    return render_template("editing/about.html", about=about, seen=seen, most=MAX_LENGTHS)


@api_post(blueprint, f"{PREFIX}/about", AccountRole.ADMIN)
def save(body: AboutChange) -> Saved:
    """Name the corpus, and write its About page."""
    return save_about(current_corpus().store.database, signed_in().name, body, body.seen)
