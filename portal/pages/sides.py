"""In a corpus of one language, the reader chooses a side, and each needs a name."""

from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint, g, request

from diglot_core.languages.sides import is_simple, original_side
from diglot_core.model.errors import DiglotError
from portal.site import current_corpus

blueprint = Blueprint("sides", __name__)


class Sides(NamedTuple):
    original: str
    retold: str
    is_simplified: bool
    """If not, the sides are varieties such as en-gb and en-us."""

    @property
    def chosen(self) -> str:
        """The one that was searched, or else the one that the address names."""
        named = g.get("searched_side") or request.args.get("side", "").strip().lower()
        return self.retold if named == self.retold else self.original


@blueprint.app_template_global()
def one_language() -> Sides | None:
    if "sides" not in g:
        g.sides = None
        with suppress(DiglotError):  # the page that says so has a search box too
            langs = current_corpus().langs()
            if (original := original_side(langs)) is not None:
                retold = langs[1 - original]
                g.sides = Sides(langs[original], retold, is_simple(retold))
    sides: Sides | None = g.sides
    return sides
