"""Merges an edit that was made on an older version of its pairs with what has changed since.

The first try is refused, and shows the merged result. The refusal's `seen` names both the version
that the editor started from and the one just shown. Sending it back saves that result.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from diglot_core.editing.links import LinkEdit, with_changes_between
from diglot_core.editing.merging import merge_texts
from diglot_core.editing.rewording import Texts, reword
from diglot_core.languages import Languages
from diglot_core.model.errors import ConflictError, Offer
from diglot_core.model.pairs import SIDES, Pair
from diglot_core.store.edits.log import Edit, EditLog
from diglot_core.store.edits.rows import NamedPair, PairRow, Replacement, find_pairs, find_run
from diglot_core.store.packing import digest

_SHOWN = ">"


class Divergence(NamedTuple):
    """How some pairs have changed since a page showed them."""

    seen: Sequence[str]
    base: list[NamedPair]
    """As the page showed them. Empty if the log does not have that version."""
    run: list[PairRow]
    """The pairs that hold their text now. Empty if it is gone."""
    cause: Edit | None

    @property
    def now(self) -> list[NamedPair]:
        return [placed.named for placed in self.run]

    def refuse_unless_shown(self, merged: Sequence[str] = ()) -> None:
        """Raises ConflictError, unless the editor was shown this merged result and accepts it."""
        shown = digest([piece.version for piece in self.now])[:10]
        accepting = [f"{each.partition(_SHOWN)[0]}{_SHOWN}{shown}" for each in self.seen]
        if not merged or list(self.seen) != accepting:
            seen = " ".join(accepting) if merged else ""
            current = [line for piece in self.now for line in _described(piece, self.base)]
            offer = Offer(seen, current, list(merged))
            if self.cause:
                raise ConflictError(
                    "%(name)s changed this at %(time)s UTC.", offer, **self.cause.signature
                )
            raise ConflictError("This text has been replaced or removed. Reload the page.", offer)


def is_current(pieces: Iterable[NamedPair], seen: Sequence[str], *, with_links: bool) -> bool:
    versions = [piece.version for piece in pieces]
    if not with_links:
        versions, seen = list(map(_text_version, versions)), list(map(_text_version, seen))
    return bool(versions) and versions == list(seen)


def divergence_of(
    log: EditLog, ids: Sequence[str], seen: Sequence[str], *, with_links: bool
) -> Divergence:
    wanted = [each.partition(_SHOWN)[0] for each in seen]
    base, successors, cause = list[NamedPair](), set[str](), None
    for pair_id, version in zip(ids, wanted, strict=False):
        now = [placed.named for placed in find_run(log.connection, [pair_id])]
        if is_current(now, [version], with_links=with_links):
            base, successors = base + now, successors | {pair_id}
            continue
        for edit in reversed(log.of_pairs([pair_id])):
            old = [piece for piece in edit.read(Replacement).before if piece.id == pair_id]
            if is_current(old, [version], with_links=with_links):
                its_successors, last = _follow(log, edit)
                base, successors = base + old, successors | its_successors
                cause = last if cause is None or last.id > cause.id else cause
                break
    if len(base) != len(ids):
        return Divergence(seen, [], find_run(log.connection, ids), None)
    in_order = [placed.named.id for placed in find_pairs(log.connection, list(successors))]
    run = find_run(log.connection, in_order) if len(in_order) == len(successors) else []
    return Divergence(seen, base, run, cause if run else None)


def merged_texts(divergence: Divergence, texts: Sequence[Texts]) -> list[Texts]:
    """The editor's changes, made to the text as it is now."""
    merged = _merge_sides(divergence, texts) if divergence.base and divergence.run else None
    divergence.refuse_unless_shown([" ‖ ".join(both) for both in merged or ()])
    return merged or []


def merged_links(divergence: Divergence, linking: LinkEdit, languages: Languages) -> Pair:
    """The links that the editor added, changed or removed, on the pair as it is now."""
    merged, lines = None, []
    if divergence.base and [piece.id for piece in divergence.now] == [divergence.base[0].id]:
        (base,), (now,) = divergence.base, divergence.now
        states = base, NamedPair(base.id, linking.applied_to(base.pair))
        before, after = (reword([each], [now.texts], languages)[0].pair for each in states)
        merged = NamedPair(now.id, with_changes_between(before, after, now.pair))
        lines = _described(merged, [NamedPair(now.id, before)])
    divergence.refuse_unless_shown(lines)
    return (merged or divergence.now[0]).pair


def _merge_sides(divergence: Divergence, texts: Sequence[Texts]) -> list[Texts] | None:
    # Where both rewrote the same words of one pair, the editor may choose theirs. Across a split
    # or a merge that could cut off a whole sentence.
    overrule = len(divergence.base) == len(texts) == len(divergence.now) == 1 and all(
        len(now) < 1.5 * len(base) + 5
        for base, now in zip(divergence.base[0].texts, divergence.now[0].texts, strict=True)
    )
    left, right = (
        merge_texts(
            [piece.texts[side] for piece in divergence.base],
            [both[side] for both in texts],
            [piece.texts[side] for piece in divergence.now],
            overrule=overrule,
        )
        for side in SIDES
    )
    if left is None or right is None or len(left) != len(right):
        return None
    merged = [(one.strip(), other.strip()) for one, other in zip(left, right, strict=True)]
    return [both for both in merged if any(both)] or None


def _follow(log: EditLog, edit: Edit) -> tuple[set[str], Edit]:
    """The pairs that this edit's pairs have become, and the last edit of any of them."""
    ids: set[str] = set()
    while True:
        done = edit.read(Replacement)
        ids = ids - {piece.id for piece in done.before} | {piece.id for piece in done.after}
        if not (later := log.of_pairs(list(ids), after=edit.id)):
            return ids, edit
        edit = later[0]


def _text_version(version: str) -> str:
    return version if _SHOWN in version else version.partition("-")[0]


def _described(piece: NamedPair, base: Sequence[NamedPair]) -> list[str]:
    """Lines for an editor: the text, and the links gained or lost since `base`."""
    lines = [" ‖ ".join(piece.texts)]
    if [each.texts for each in base] == [piece.texts]:
        old, new = _links(base[0].pair), _links(piece.pair)
        lines += [f"+ {link}" for link in new if link not in old]
        lines += [f"− {link}" for link in old if link not in new]
    return lines


def _links(pair: Pair) -> list[str]:
    left, right = pair.sides
    return [
        f"{left.form(left.tokens[link.left])} {'=' if link.tier == 'sure' else '≈'} "
        f"{right.form(right.tokens[link.right])}"
        for link in pair.links
    ]
