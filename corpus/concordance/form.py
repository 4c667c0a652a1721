"""Writes the box's syntax for those who fill in a form instead."""

from typing import Annotated, Literal

from msgspec import Meta

from corpus.errors import QueryError
from corpus.lookup.syntax.box import NEAR
from corpus.lookup.syntax.tree import MAX_GAP
from corpus.shapes import Parameters, Short

_SHAPES = {"any": "{}", "exact": "={}", "starts": "{}*", "ends": "*{}", "contains": "*{}*"}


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
        clauses = [_SHAPES[self.shape].format(word) for word in self.word.split()]
        if near := self.near.strip():
            clauses += [f"~{self.distance}", near]
        if opposite := self.opposite.strip():
            clauses += ["&", opposite]
        if self.link == "none":
            clauses += ["->", "?"]
        elif translated := self.translated.strip():
            clauses += ["->" if self.link == "as" else "!->", translated]
        return " ".join(clauses)
