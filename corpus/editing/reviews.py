"""One editor links a pair, another verifies or disputes it, and a verified pair is gold."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from corpus.corpus import Corpus
from corpus.editing.accounts import Account
from corpus.editing.links import Agreement
from corpus.editing.log import Edit, Kind, Log, Thing, latest
from corpus.editing.roles import AccountRole
from corpus.editing.rows import Replacement, find_pair
from corpus.errors import ConflictError, ForbiddenError, InputError
from corpus.exports.pharaoh import write_pharaoh
from corpus.store.packing import pack
from corpus.store.reader import Sealed
from corpus.types import StoredPair


class Status(StrEnum):
    WAITING = "waiting"
    VERIFIED = "verified"
    DISPUTED = "disputed"


class Review(Struct, frozen=True, omit_defaults=True):
    status: Status = Status.WAITING
    comment: str = ""
    pair: str = ""


class Alignment(NamedTuple):
    """A pair that has an editor's links."""

    sealed: Sealed
    edit: Edit
    review_edit: Edit | None
    is_surely_first: bool = False
    """No editor linked the pair before, so nothing was corrected."""

    @property
    def stored(self) -> StoredPair:
        return self.sealed.opened()

    @property
    def review(self) -> Review:
        return self.review_edit.read(Review) if self.review_edit else Review()


def review(
    corpus: Corpus, editor: Account, pair_id: str, links_edit: int, said: Review, seen: int
) -> int:
    if said.status == Status.DISPUTED and not said.comment.strip():
        raise InputError("Say what is wrong with the links.")
    with corpus.store.database.writing() as connection:
        log = Log(connection)
        if find_pair(connection, pair_id).piece.pair.links_edit != links_edit:
            raise ConflictError("The links have changed since you opened them. Reload.")
        linking = log.get(links_edit)
        if linking.author == editor.name:
            raise ForbiddenError("A different editor must review your links.")
        thing = _review_of(linking)
        last = log.current(thing)
        is_theirs = last and last.id == seen and last.author != editor.name
        is_disputed = last and last.read(Review).status == Status.DISPUTED
        if is_theirs and is_disputed and not editor.has_role(AccountRole.REVIEWER):
            raise ForbiddenError("Another editor disputes these links, so a reviewer settles it.")
        return log.change(editor.name, thing, Review(said.status, said.comment, pair_id), seen)


def alignment_of(log: Log, stored: StoredPair) -> Alignment | None:
    if not stored.pair.links_edit:
        return None
    edit = log.get(stored.pair.links_edit)
    sealed = Sealed(stored.id, stored.document, stored.position, pack(stored.pair))
    return Alignment(sealed, edit, log.current(_review_of(edit)))


def alignments(corpus: Corpus) -> list[Alignment]:
    """Oldest first."""
    with corpus.store.database.reading() as connection:
        log = Log(connection)
        linkings = {edit.id: edit for edit in log.linkings()}
        reviews = latest(log.of_kinds(Kind.REVIEW))
    times = Counter(edit.thing.subject for edit in linkings.values())
    return [
        Alignment(sealed, edit, reviews.get(_review_of(edit)), times[sealed.id] == 1)
        for sealed in corpus.store.sealed(list(times))
        if (edit := linkings.get(sealed.links_edit))
    ]


def agreement_on(log: Log, alignment: Alignment) -> Agreement | None:
    """With the editor whose links these corrected, or else with the one who verified them."""
    if not alignment.is_surely_first:
        done = log.get(alignment.edit.id).read(Replacement)
        first, second = done.before[0].pair, done.after[0].pair
        if first.links_edit and log.get(first.links_edit).author != alignment.edit.author:
            return Agreement.between(first, second)
    if alignment.review.status != Status.VERIFIED:
        return None
    pair = alignment.stored.pair
    return Agreement.between(pair, pair)


def gold_lines(corpus: Corpus) -> Iterator[str]:
    """As `diglot train` and `diglot evaluate` read them."""
    langs = corpus.langs()
    gold = (each.stored for each in alignments(corpus) if each.review.status == Status.VERIFIED)
    return write_pharaoh(langs, ((stored.document, stored.pair) for stored in gold))


def _review_of(linking: Edit) -> Thing:
    """A review is of one version of the links, so new links wait for a new one."""
    return Thing(Kind.REVIEW, linking.thing.topic, str(linking.id))
