"""The two sides of a corpus in one language, such as Russian and simplified Russian."""

from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint, g, request

from diglot_core.languages.sides import is_simple, original_side
from diglot_core.model.errors import DiglotError
from portal.site import current_corpus

blueprint = Blueprint("sides", __name__)


class OneLanguageSides(NamedTuple):
    original: str
    retold: str
    is_simplified: bool
    """False if the sides are varieties, such as en-gb and en-us."""

    @property
    def chosen(self) -> str:
        """The side that was searched, or else the one that the URL names."""
        named = g.get("searched_side") or request.args.get("side", "").strip().lower()
        return self.retold if named == self.retold else self.original


@blueprint.app_template_global()
def one_language() -> OneLanguageSides | None:
    if "sides" not in g:
        g.sides = None
        with suppress(DiglotError):  # error pages have a search box too
            langs = current_corpus().langs()
            if (original := original_side(langs)) is not None:
                retold = langs[1 - original]
                g.sides = OneLanguageSides(langs[original], retold, is_simple(retold))
    sides: OneLanguageSides | None = g.sides
    return sides
