"""Writes to entries, and to the history. Each docstring goes into the OpenAPI document."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from diglot_core.editing import history
from diglot_core.editing.entries import EntryEditor
from diglot_core.model.saved import Saved
from diglot_core.model.schemas import Short
from diglot_core.store.edits.entries import Verdict
from portal.accounts.access import signed_in
from portal.api.replies import PREFIX
from portal.editing.shapes import Comment, Number, Seen, editors_write
from portal.site import current_corpus

blueprint = Blueprint("entry_api", __name__, url_prefix=PREFIX)


class OfEntry(Struct, frozen=True):
    side: Annotated[Short, Meta(min_length=1, description="The headword's language tag.")]
    headword: Short

    def editor(self) -> EntryEditor:
        return EntryEditor(current_corpus(), signed_in(), self.side, self.headword)


class NewVerdict(OfEntry, frozen=True):
    translation: Short
    verdict: Verdict | None = None
    into: Annotated[Short, Meta(description="What a variant is merged into.")] = ""
    seen: Seen = 0


class NewNote(OfEntry, frozen=True):
    usage: Comment = ""
    pinyin: Short = ""
    seen: Seen = 0


class NewPin(OfEntry, frozen=True):
    pair: Short
    pinned: bool = True
    seen: Seen = 0


class NewScore(OfEntry, frozen=True):
    translation: Short
    score: Annotated[int, Meta(ge=0, le=2)]


class Earlier(Struct, frozen=True):
    edit: Number


@editors_write(blueprint, "/entries/verdict")
def verdict(sent: NewVerdict) -> Saved:
    """Mark, merge or add a translation. With no verdict, take the last one away."""
    return sent.editor().rule(sent.translation, sent.verdict, sent.into, sent.seen)


@editors_write(blueprint, "/entries/note")
def note(sent: NewNote) -> Saved:
    """Set a headword's usage note and its pinyin."""
    return sent.editor().annotate(sent.usage, sent.pinyin, sent.seen)


@editors_write(blueprint, "/entries/pin")
def pin(sent: NewPin) -> Saved:
    """Put an example first in its tier, or let it go."""
    return sent.editor().pin(sent.pair, sent.pinned, sent.seen)


@editors_write(blueprint, "/entries/score")
def score(sent: NewScore) -> Saved:
    """Score a translation: 0 for noise, 1 for this context only, 2 for most contexts."""
    return sent.editor().score(sent.translation, sent.score)


@editors_write(blueprint, "/edits/undo")
def undo(sent: Earlier) -> Saved:
    """Undo an edit of your own or, as a reviewer, anyone's."""
    return history.undo(current_corpus(), signed_in(), sent.edit)


@editors_write(blueprint, "/edits/close")
def close(sent: Earlier) -> Saved:
    """Take a reader's report, or work whose text has changed, off the list of things to do."""
    return history.close(current_corpus(), signed_in().name, sent.edit)
