"""One editor links a pair, another verifies or disputes it, and a verified pair is gold.

A review is of the words and links that its author saw, so it is keyed by their digest. Changing
either asks for a new review, and saving the same links again does not shake a dispute off.
"""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import select

from diglot_core.corpus import Corpus
from diglot_core.editing.links import Agreement
from diglot_core.model.errors import ConflictError, ForbiddenError, InputError, Offer
from diglot_core.model.pairs import Pair, StoredPair
from diglot_core.model.roles import AccountRole
from diglot_core.model.saved import Effect, Saved, unchanged
from diglot_core.store.accounts import Account
from diglot_core.store.edits.entries import Review, Status
from diglot_core.store.edits.log import (
    PAIR_KINDS,
    Edit,
    EditKey,
    EditKind,
    EditLog,
    encoded,
    in_force,
    latest,
)
from diglot_core.store.edits.rows import Replacement, find_pair
from diglot_core.store.packing import links_digest, pack, summary_of
from diglot_core.store.queries import PackedPair
from diglot_core.store.schema import edited_pairs, edits

__all__ = ["Review", "Status"]


class LinkedPair(NamedTuple):
    """A pair that has an editor's links."""

    packed_pair: PackedPair
    edit: Edit
    review_edit: Edit | None
    is_surely_first: bool = False
    """True if no editor linked the pair before this one."""

    @property
    def stored(self) -> StoredPair:
        return self.packed_pair.opened()

    @property
    def review(self) -> Review:
        return _read(self.review_edit)


class ReviewedVersion(NamedTuple):
    """What a reviewer's page showed."""

    links_edit: int
    review_edit: int = 0
    digest: str = ""
    """The digest of the words and links. If empty, they must be as `links_edit` left them."""


def review(
    corpus: Corpus, editor: Account, pair_id: str, said: Review, shown: ReviewedVersion
) -> Saved:
    """Saves a review. Links are verified once two people have seen them, their author included."""
    if said.status == Status.DISPUTED and not said.comment.strip():
        raise InputError("Say what is wrong with the links.")
    with corpus.store.database.writing() as connection:
        log, pair = EditLog(connection), find_pair(connection, pair_id).named.pair
        if not pair.links_edit:
            raise ConflictError("No editor has linked this pair, so there is nothing to review.")
        linker, saved = linker_of(log, pair), log.get(pair.links_edit).read(Replacement).after[0]
        digest = shown.digest or links_digest(saved.pair)
        if (shown.links_edit, digest) != (pair.links_edit, links_digest(pair)):
            raise ConflictError("The words or links have changed since you opened them. Reload.")
        if linker == editor.name:
            raise ForbiddenError("A different editor must review your links.")
        last = log.current(_review_of(pair))
        _check_turn(editor, last, shown.review_edit)
        before, new = _read(last), _with_witnesses(said, pair_id, editor, _read(last), linker)
        effects = [Effect.NEEDS_SECOND] if new.status != said.status else []
        if last and (last.author, last.value) == (editor.name, encoded(new)):
            return unchanged(last.id, *effects)
        if before.status == Status.VERIFIED != new.status:
            effects.append(Effect.REVIEW_REOPENED)
        number = log.append(editor.name, _review_of(pair), new)
        return Saved(number, effects=tuple(effects))


def _check_turn(editor: Account, last: Edit | None, seen: int) -> None:
    if last and last.id != seen:
        offer = Offer(str(last.id), list(filter(None, [_read(last).comment])))
        raise ConflictError(
            "%(name)s reviewed this at %(time)s UTC: %(status)s.",
            offer,
            status=_read(last).status,
            **last.signature,
        )
    is_disputed = last and last.author != editor.name and _read(last).status == Status.DISPUTED
    if is_disputed and not editor.has_role(AccountRole.REVIEWER):
        raise ForbiddenError("Another editor disputes these links, so a reviewer settles it.")


def _with_witnesses(
    said: Review, pair_id: str, editor: Account, before: Review, linker: str | None
) -> Review:
    others = {*before.witnesses, *filter(None, [linker])} - {editor.name}
    if said.status != Status.VERIFIED:
        return Review(said.status, said.comment, pair_id, sorted(others))
    status = Status.VERIFIED if others else Status.WAITING
    return Review(status, said.comment, pair_id, sorted({*others, editor.name}))


def linker_of(log: EditLog, pair: Pair) -> str | None:
    """The editor who saw all of the pair's links as they are now, and saved them."""
    if not pair.links_edit:
        return None
    edit = log.get(pair.links_edit)
    done = edit.read(Replacement)
    is_same = links_digest(done.after[0].pair) == links_digest(pair)
    return edit.author if is_same and not done.is_partial else None


def status_of(log: EditLog, pair: Pair) -> Status | None:
    return _read(log.current(_review_of(pair))).status if pair.links_edit else None


def reviews_since(log: EditLog, edit: Edit, editor: str) -> list[Edit]:
    """Other editors' reviews of what an edit made, which undoing it would void."""
    done = edit.read(Replacement)
    lost = {_review_of(piece.pair) for piece in done.after if piece.pair.links_edit}
    lost -= {_review_of(piece.pair) for piece in done.before if piece.pair.links_edit}
    standing = (each for edit_key in lost for each in in_force(log.history(edit_key)))
    return [each for each in standing if each.id > edit.id and each.author != editor]


def linked_pair_of(log: EditLog, stored: StoredPair) -> LinkedPair | None:
    if not stored.pair.links_edit:
        return None
    packed_pair = PackedPair(stored.id, stored.document, stored.position, pack(stored.pair))
    return LinkedPair(
        packed_pair, log.get(stored.pair.links_edit), log.current(_review_of(stored.pair))
    )


def linked_pairs(corpus: Corpus) -> list[LinkedPair]:
    """The pairs that editors have linked, oldest first. Copies in other documents count once."""
    of_pairs = select(edits.c.id).where(edits.c.kind.in_(PAIR_KINDS))
    edited = select(edited_pairs.c.pair_id).where(edited_pairs.c.edit_id.in_(of_pairs)).distinct()
    with corpus.store.database.reading() as connection:
        log = EditLog(connection)
        linkings = {edit.id: edit for edit in log.outlines(EditKind.LINKS)}
        reviews = latest(log.of_kinds(EditKind.REVIEW))
        ids = sorted(connection.scalars(edited))
    times = Counter(edit.key.subject for edit in linkings.values())
    found: dict[EditKey, LinkedPair] = {}
    for packed_pair in corpus.store.packed_pairs(ids):
        _, links_edit, digest = summary_of(packed_pair.packed)
        if edit := linkings.get(links_edit):
            edit_key, is_first = EditKey(EditKind.REVIEW, "", digest), times[edit.key.subject] == 1
            found.setdefault(
                edit_key, LinkedPair(packed_pair, edit, reviews.get(edit_key), is_first)
            )
    return sorted(found.values(), key=lambda alignment: alignment.edit.id)


def agreement_on(log: EditLog, alignment: LinkedPair) -> Agreement | None:
    """The agreement with the editor whose links were corrected, or else with the verifier."""
    if not alignment.is_surely_first:
        done = log.get(alignment.edit.id).read(Replacement)
        first, second = done.before[0].pair, done.after[0].pair
        if first.links_edit and log.get(first.links_edit).author != alignment.edit.author:
            return Agreement.between(first, second)
    if alignment.review.status != Status.VERIFIED:
        return None
    pair = alignment.stored.pair
    return Agreement.between(pair, pair)


def _read(edit: Edit | None) -> Review:
    return edit.read(Review) if edit else Review()


def _review_of(pair: Pair) -> EditKey:
    return EditKey(EditKind.REVIEW, "", links_digest(pair))
