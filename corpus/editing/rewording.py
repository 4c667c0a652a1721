"""New pairs from old ones whose text was corrected or cut anew, with their links moved along."""

import secrets
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from msgspec.structs import replace

from corpus.editing.links import one_for_each_cell, place
from corpus.editing.rows import Piece
from corpus.errors import InputError
from corpus.languages import Language, Languages
from corpus.types import MAX_TOKENS, SIDES, Link, Pair, Side, Span

Texts = tuple[str, str]
_EXACT_UP_TO = 3000
"""Characters. Comparing longer texts exactly would keep other writers waiting."""


def reword(old: Sequence[Piece], texts: Sequence[Texts], languages: Languages) -> list[Piece]:
    """The pairs keep their ids in order. Only a correction of one pair keeps an editor's links."""
    is_correction = len(old) == len(texts) == 1
    sides = [_analyse(each, old, languages) for each in texts]
    links: list[list[Link]] = [[] for _ in texts]
    for number, link in _moved_links(old, sides):
        links[number].append(link if is_correction else replace(link, mark=None))
    ids = [piece.id for piece in old] + [secrets.token_hex(10) for _ in texts[len(old) :]]
    return [
        Piece(
            ids[number],
            Pair(
                both,
                tuple(one_for_each_cell(links[number], both)),
                starts_paragraph=number < len(old) and old[number].pair.starts_paragraph,
                links_edit=old[0].pair.links_edit if is_correction and all(texts[0]) else 0,
                is_hidden=any(piece.pair.is_hidden for piece in old),
            ),
        )
        for number, both in enumerate(sides)
    ]


def _analyse(texts: Texts, old: Sequence[Piece], languages: Languages) -> tuple[Side, Side]:
    left, right = (_side(texts[s], [p.pair.sides[s] for p in old], languages[s]) for s in SIDES)
    if not (left.tokens or right.tokens):
        raise InputError("A pair needs text on at least one side.")
    if max(len(left.tokens), len(right.tokens)) > MAX_TOKENS:
        raise InputError(f"A side may have up to {MAX_TOKENS:,} words.")
    return left, right


def _side(text: str, old: Sequence[Side], language: Language) -> Side:
    """A word that is as it was keeps the lemma that the model or an editor chose for it."""
    for side in old:
        if side.text == text:
            return side
    chosen = {side.form(token): token for side in old for token in side.tokens}
    new = language.analyse(text)
    tokens = (replace(chosen.get(new.form(t), t), start=t.start, end=t.end) for t in new.tokens)
    return Side(text, tuple(tokens))


def _moved_links(
    old: Sequence[Piece], new: Sequence[tuple[Side, Side]]
) -> Iterator[tuple[int, Link]]:
    """Each with the number of its new pair. A link whose ends have parted is dropped."""
    moves = [_Move([p.texts[s] for p in old], [both[s].text for both in new]) for s in SIDES]
    for source, piece in enumerate(old):
        for link in piece.pair.links:
            for target, sides in enumerate(new):
                left, right = (
                    moves[s].span(source, piece.pair.span_of(link, s), target) for s in SIDES
                )
                for moved in place(link, sides, left, right):
                    # A letter put into a word does not make the rest of it a part.
                    parts = tuple(link.parts[s] and moved.parts[s] for s in SIDES)
                    yield target, replace(moved, parts=parts)


class _Move:
    """Where the characters of one side's old texts are in its new ones."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self._old_starts = [0, *accumulate(map(len, old))]
        self._new_starts = [0, *accumulate(map(len, new))]
        self._places: list[Span | None] = []
        before, after = ([c.lower() for c in "".join(texts)] for texts in (old, new))
        matcher = SequenceMatcher(None, before, after, autojunk=len(before) > _EXACT_UP_TO)
        for change, start, end, new_start, new_end in matcher.get_opcodes():
            if end - start == new_end - new_start:
                self._places += [(at, at + 1) for at in range(new_start, new_end)]
            else:
                self._places += [None if change == "delete" else (new_start, new_end)] * (
                    end - start
                )

    def span(self, source: int, span: Span, target: int) -> Span:
        offset, new_offset = self._old_starts[source], self._new_starts[target]
        places = [p for p in self._places[offset + span[0] : offset + span[1]] if p]
        return (places[0][0] - new_offset, places[-1][1] - new_offset) if places else (0, 0)
