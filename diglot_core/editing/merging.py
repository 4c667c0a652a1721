"""Three-way merge of two editors' changes to the same text, word by word."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

import regex
from msgspec import Struct
from msgspec.structs import asdict

from diglot_core.model.errors import ConflictError, Offer
from diglot_core.store.edits.log import Edit

Fields = TypeVar("Fields", bound=Struct)

_BREAK = "\x1e"
"""Stands between the texts of neighbouring pairs, so that a split is a change like any other."""
_UNITS = regex.compile(r"\p{Han}|[^\W\p{Han}]+|.", regex.DOTALL)
_EXACT_UP_TO = 3000
"""Words. Comparing longer texts exactly would keep other writers waiting."""


class _Change(NamedTuple):
    start: int
    end: int
    text: str
    is_mine: bool


def merge_texts(
    base: Sequence[str], mine: Sequence[str], theirs: Sequence[str], *, overrule: bool = False
) -> list[str] | None:
    """Merges three versions of one side of some pairs. None if both rewrote the same words.

    With `overrule`, my version of those words is taken, and their other changes stay.
    """
    units = _units(base)
    own, others = _changes(units, mine, is_mine=True), _changes(units, theirs, is_mine=False)
    others = [other for other in others if other._replace(is_mine=True) not in own]
    clashing = [other for other in others if any(_overlap(other, each) for each in own)]
    if clashing and not overrule:
        return None
    changes = [*own, *(other for other in others if other not in clashing)]
    # If both add text at one end, mine stays next to my sentence, inside a merged-in neighbour.
    changes.sort(key=lambda each: (each.start, each.end, each.is_mine == (each.start == 0)))
    merged, at = [], 0
    for change in changes:
        merged += [*units[at : change.start], change.text]
        at = change.end
    return "".join([*merged, *units[at:]]).split(_BREAK)


def merge_fields(base: Fields, mine: Fields, last: Edit) -> Fields:
    """Merges a form's texts with a later edit of them.

    If both changed a field, raises a ConflictError that offers the two versions joined.
    """
    fields, clashes = asdict(last.read(type(mine))), []
    for name, own in asdict(mine).items():
        old, theirs = getattr(base, name), fields[name]
        if own not in (old, theirs) and theirs not in (old, ""):
            clashes.append(theirs)
            merged = merge_texts([old], [own], [theirs]) if old else None
            between = "\n\n" if "\n" in theirs + own else " "
            fields[name] = merged[0] if merged else f"{theirs}{between}{own}".strip()
        elif own != old:
            fields[name] = own
    if clashes:
        offer = Offer(str(last.id), clashes, fields=fields)
        raise ConflictError("%(name)s changed this at %(time)s UTC.", offer, **last.signature)
    return type(mine)(**fields)


def split_words(text: str) -> list[str]:
    """Words, Chinese characters, and each mark or space by itself. Joined, they are the text."""
    return _UNITS.findall(text)


def differences(old: Sequence[str], new: Sequence[str]) -> Sequence[tuple[str, int, int, int, int]]:
    return SequenceMatcher(None, old, new, autojunk=len(old) > _EXACT_UP_TO).get_opcodes()


def _units(texts: Sequence[str]) -> list[str]:
    return split_words(_BREAK.join(text.replace(_BREAK, " ") for text in texts))


def _changes(base: Sequence[str], texts: Sequence[str], *, is_mine: bool) -> list[_Change]:
    new = _units(texts)
    return [
        _Change(start, end, "".join(new[first:last]), is_mine)
        for kind, start, end, first, last in differences(base, new)
        if kind != "equal"
    ]


def _overlap(one: _Change, other: _Change) -> bool:
    return one.start < other.end and other.start < one.end
