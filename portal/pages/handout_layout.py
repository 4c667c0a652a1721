"""What a handout shows of each example, and what it keeps for the key."""

from typing import Literal, NamedTuple

from diglot_core.model.pairs import Langs
from diglot_core.model.schemas import Hit, Source
from portal.pages.passages import Column, Run, example
from portal.preferences import Preferences

Task = Literal["blank", "hide0", "hide1", "both"]
"""Blank the word, hide side 0 or side 1, or show everything."""

_BLANK = Run("blank", [("_" * 10, "", "")])


class Exercise(NamedTuple):
    shown: list[Column]
    answer: list[Column]
    needs_room: bool
    """Whether the student writes a sentence under it."""
    source: Source


class Handout(NamedTuple):
    title: str
    instruction: str
    exercises: dict[str, Exercise]
    """By their codes."""
    key_heading: str
    """Empty if there is to be no key."""


def lay_out_exercise(hit: Hit, task: Task, langs: Langs, preferences: Preferences) -> Exercise:
    match, translation = example(hit, preferences._replace(swap=False), trim=False).columns
    sides = [match, translation] if match.lang == langs[0] else [translation, match]
    if task == "both":
        return Exercise(sides, [], False, hit.document)
    if task == "blank":
        blanked = match._replace(runs=[_BLANK if run.kind == "core" else run for run in match.runs])
        words = [match._replace(runs=[run]) for run in match.runs if run.kind == "core"]
        return Exercise([blanked, translation], words, False, hit.document)
    hidden = sides.pop(int(task[-1]))
    return Exercise(sides, [hidden], True, hit.document)
