"""API endpoints that edit dictionary entries, and undo or close edits."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from diglot_core.editing import history
from diglot_core.editing.entries import EntryEditor
from diglot_core.model.saved import Saved
from diglot_core.model.schemas import Short
from diglot_core.store.edits.entries import Verdict
from portal.accounts.access import api_post, signed_in
from portal.editing.schemas import Comment, EditId, Seen
from portal.endpoints import PREFIX
from portal.site import current_corpus

blueprint = Blueprint("entry_api", __name__, url_prefix=PREFIX)


class EntryKey(Struct, frozen=True):
    side: Annotated[Short, Meta(min_length=1, description="The headword's language tag.")]
    headword: Short

    def editor(self) -> EntryEditor:
        return EntryEditor(current_corpus(), signed_in(), self.side, self.headword)


class NewVerdict(EntryKey, frozen=True):
    translation: Short
    verdict: Verdict | None = None
    into: Annotated[Short, Meta(description="What a variant is merged into.")] = ""
    seen: Seen = 0


class NewNote(EntryKey, frozen=True):
    usage: Comment = ""
    pinyin: Short = ""
    seen: Seen = 0


class NewPin(EntryKey, frozen=True):
    pair: Short
    pinned: bool = True
    seen: Seen = 0


class NewScore(EntryKey, frozen=True):
    translation: Short
    score: Annotated[int, Meta(ge=0, le=2)]


class TargetEdit(Struct, frozen=True):
    edit: EditId


@api_post(blueprint, "/entries/verdict")
def verdict(body: NewVerdict) -> Saved:
    """Mark, merge or add a translation. With no verdict, take the last one away."""
    return body.editor().rule(body.translation, body.verdict, body.into, body.seen)


@api_post(blueprint, "/entries/note")
def note(body: NewNote) -> Saved:
    """Set a headword's usage note and its pinyin."""
    return body.editor().annotate(body.usage, body.pinyin, body.seen)


@api_post(blueprint, "/entries/pin")
def pin(body: NewPin) -> Saved:
    """Pin an example to the top of its tier, or unpin it."""
    return body.editor().pin(body.pair, body.pinned, body.seen)


@api_post(blueprint, "/entries/score")
def score(body: NewScore) -> Saved:
    """Score a translation: 0 for noise, 1 for this context only, 2 for most contexts."""
    return body.editor().score(body.translation, body.score)


@api_post(blueprint, "/edits/undo")
def undo(body: TargetEdit) -> Saved:
    """Undo an edit of your own or, as a reviewer, anyone's."""
    return history.undo(current_corpus(), signed_in(), body.edit)


@api_post(blueprint, "/edits/close")
def close(body: TargetEdit) -> Saved:
    """Take a reader's report, or an edit whose text has changed, off the to-do list."""
    return history.close(current_corpus(), signed_in().name, body.edit)
