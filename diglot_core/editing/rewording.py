"""New pairs from old ones whose text was corrected or cut anew, with their links moved along."""

import secrets
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import accumulate

from msgspec.structs import replace

from diglot_core.editing.layouts import with_layout
from diglot_core.editing.links import one_for_each_cell, place
from diglot_core.editing.merging import differences, split_words
from diglot_core.languages import Language, Languages
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import MAX_TOKENS, SIDES, Link, Pair, Side, Span
from diglot_core.store.edits.rows import NamedPair

Texts = tuple[str, str]
_RESPELLED = 0.6
"""A changed word that is this much like the old one keeps a weak link until the model has run."""
_WEAK_PROBABILITY = 0.5


def reword(
    old: Sequence[NamedPair], texts: Sequence[Texts], languages: Languages
) -> list[NamedPair]:
    """Makes the new pairs. They keep the old ids in order, and unchanged words keep their links."""
    sides = [_analyse(each, old, languages) for each in texts]
    moves = [_Move([p.pair.sides[s] for p in old], [both[s] for both in sides]) for s in SIDES]
    ids = [piece.id for piece in old] + [secrets.token_hex(10) for _ in texts[len(old) :]]
    is_correction = len(old) == len(texts) == 1 and old[0].pair.is_paired and all(texts[0])
    new = []
    for target, both in enumerate(sides):
        moved = list(_moved_links(old, both, target, moves, languages))
        links = tuple(one_for_each_cell((link for _, link in moved), both))
        sources = old if is_correction else [source for source, _ in moved]
        pair = Pair(
            both,
            links,
            links_edit=max((source.pair.links_edit for source in sources), default=0),
            is_hidden=_is_hidden(target, texts, old),
        )
        pair = with_layout(pair, [piece.pair for piece in old], partial(_locate, moves, target))
        if is_correction:
            settled = [moves[s].kept_words(old[0].pair.new_words[s], languages[s]) for s in SIDES]
        else:
            settled = [{link.end(s) for link in links if not _is_weak(link)} for s in SIDES]
        new.append(NamedPair(ids[target], replace(pair, new_words=_other_words(pair, settled))))
    return new


def _locate(moves: Sequence["_Move"], target: int, side: int, source: int, span: Span) -> Span:
    return moves[side].span(source, span, target)


def _other_words(pair: Pair, settled: Sequence[set[int]]) -> tuple[tuple[int, ...], ...]:
    return tuple(
        tuple(n for n, token in enumerate(side.tokens) if token.is_word and n not in numbers)
        for side, numbers in zip(pair.sides, settled, strict=True)
    )


def _is_hidden(target: int, texts: Sequence[Texts], old: Sequence[NamedPair]) -> bool:
    """A pair is hidden if it may hold any text of a hidden one."""
    hidden = {n: piece.texts for n, piece in enumerate(old) if piece.pair.is_hidden}
    if not hidden:
        return False
    if len(texts) == len(old) and all(_holds(texts[n], its) for n, its in hidden.items()):
        return target in hidden
    visible = (piece.texts for piece in old if not piece.pair.is_hidden)
    own = texts[target]
    return not any(_holds(its, own) for its in visible) or any(
        _holds(its, own) for its in hidden.values()
    )


def _holds(whole: Texts, part: Texts) -> bool:
    return all(part[side] in whole[side] for side in SIDES)


def _analyse(texts: Texts, old: Sequence[NamedPair], languages: Languages) -> tuple[Side, Side]:
    left, right = (_side(texts[s], [p.pair.sides[s] for p in old], languages[s]) for s in SIDES)
    if not (left.tokens or right.tokens):
        raise InputError("A pair needs text on at least one side.")
    if max(len(left.tokens), len(right.tokens)) > MAX_TOKENS:
        raise InputError("A side may have up to %(number)s words.", number=MAX_TOKENS)
    return left, right


def _side(text: str, old: Sequence[Side], language: Language) -> Side:
    """Analyses a new text. An unchanged word keeps the lemma that was chosen for it."""
    for side in old:
        if side.text == text:
            return side
    chosen = {side.form(token): token for side in old for token in side.tokens}
    new = language.analyse(text)
    tokens = (replace(chosen.get(new.form(t), t), start=t.start, end=t.end) for t in new.tokens)
    return Side(text, tuple(tokens))


def _moved_links(
    old: Sequence[NamedPair],
    sides: tuple[Side, Side],
    target: int,
    moves: Sequence["_Move"],
    languages: Languages,
) -> Iterator[tuple[NamedPair, Link]]:
    """One new pair's links, each with the pair that it comes from."""
    new = Pair(sides)
    for source, piece in enumerate(old):
        for link in piece.pair.links:
            spans = [piece.pair.span_of(link, side) for side in SIDES]
            left, right = (moves[side].span(source, spans[side], target) for side in SIDES)
            for moved in place(link, sides, left, right):
                # Only where words are not spaced can a word have become a part of a longer one.
                parts = [moved.parts[s] if link.parts[s] or not languages[s].spaced else None
                         for s in SIDES]  # fmt: skip
                moved = replace(moved, parts=tuple(parts))
                likeness = min(
                    _likeness(
                        piece.texts[side][slice(*spans[side])],
                        sides[side].text[slice(*new.span_of(moved, side))],
                        languages[side],
                    )
                    for side in SIDES
                )
                if likeness == 1:
                    yield piece, moved
                elif likeness >= _RESPELLED:
                    yield piece, Link(moved.left, moved.right, _WEAK_PROBABILITY, 0.0, link.role)


def _is_weak(link: Link) -> bool:
    return (link.probability, link.similarity) == (_WEAK_PROBABILITY, 0.0)


def _likeness(old: str, new: str, language: Language) -> float:
    old, new = language.fold(old), language.fold(new)
    return 1 if old == new else SequenceMatcher(None, old, new).ratio()


def _places(before: Sequence[str], after: Sequence[str], offset: int) -> Iterator[Span | None]:
    """Where each old character is now. Words are matched first, then the letters of the rest."""
    starts = [*accumulate(map(len, after), initial=offset)]
    for change, start, end, first, last in differences(
        *([w.lower() for w in t] for t in (before, after))
    ):
        old, new = "".join(before[start:end]), "".join(after[first:last])
        if len(old) == len(new) and (change == "equal" or len(old) == end - start):
            yield from ((at, at + 1) for at in range(starts[first], starts[last]))
        elif old and new and len(old) + len(new) > end - start + last - first:
            yield from _places(old, new, starts[first])
        else:
            yield from [(starts[first], starts[last]) if new else None] * len(old)


class _Move:
    """Where the characters of one side's old texts are in its new ones."""

    def __init__(self, old: Sequence[Side], new: Sequence[Side]) -> None:
        self._old, self._new = old, new
        self._old_starts = [0, *accumulate(len(side.text) for side in old)]
        self._new_starts = [0, *accumulate(len(side.text) for side in new)]
        before, after = (
            [word for side in sides for word in split_words(side.text)] for sides in (old, new)
        )
        self._places = list(_places(before, after, 0))

    def span(self, source: int, span: Span, target: int) -> Span:
        offset, new_offset = self._old_starts[source], self._new_starts[target]
        places = [p for p in self._places[offset + span[0] : offset + span[1]] if p]
        return (places[0][0] - new_offset, places[-1][1] - new_offset) if places else (0, 0)

    def kept_words(self, excepted: Sequence[int], language: Language) -> set[int]:
        """The numbers of the new tokens that are unchanged old ones. For one text on each side."""
        (old,), (new,) = self._old, self._new
        forms = {
            self.span(0, (token.start, token.end), 0): language.fold(old.form(token))
            for number, token in enumerate(old.tokens)
            if number not in excepted
        }
        return {
            number
            for number, token in enumerate(new.tokens)
            if forms.get((token.start, token.end)) == language.fold(new.form(token))
        }
