"""Turns the detailed search form into a query in the box's syntax."""

from typing import Annotated, Literal

import regex
from msgspec import Meta

from diglot_core.model.errors import QueryError
from diglot_core.model.schemas import Parameters, Short
from diglot_core.query.box import NEAR
from diglot_core.query.tree import MAX_GAP

_SHAPES = {"any": "{}", "exact": "={}", "starts": "{}*", "ends": "*{}", "contains": "*{}*"}
_HAN = regex.compile(r"\p{Han}+")


class QueryForm(Parameters, frozen=True):
    word: Short = ""
    shape: Literal["any", "exact", "starts", "ends", "contains"] = "any"
    near: Short = ""
    distance: Annotated[int, Meta(ge=1, le=MAX_GAP)] = NEAR
    opposite: Short = ""
    """A word anywhere on the other side."""
    link: Literal["as", "not_as", "none"] = "as"
    translated: Short = ""

    def query(self) -> str:
        if not self.word.strip():
            raise QueryError("Give a word or phrase to look up.")
        # Without spaces, a plain search already finds the characters as typed, in any word.
        is_plain = self.shape in ("exact", "contains") and _HAN.fullmatch(self.word.strip())
        clauses = [_SHAPES["any" if is_plain else self.shape].format(w) for w in self.word.split()]
        if near := self.near.strip():
            clauses += [f"~{self.distance}", near]
        if opposite := self.opposite.strip():
            clauses += ["&", opposite]
        if self.link == "none":
            clauses += ["->", "?"]
        elif translated := self.translated.strip():
            clauses += ["->" if self.link == "as" else "!->", translated]
        return " ".join(clauses)
