"""An editor's changes to pairs. Each returns the number of its edit, once that is on disk."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Thread

from msgspec.structs import replace
from sqlalchemy import select, update

from corpus.corpus import Corpus
from corpus.editing.links import Linking
from corpus.editing.log import PAIR_KINDS, Edit, Kind, Log, Thing, conflict
from corpus.editing.rewording import Texts, reword
from corpus.editing.rows import Piece, Replacement, find_run, set_pending, swap, version_of
from corpus.errors import ConflictError, InputError, UnavailableError
from corpus.store.schema import documents, imports

_PUBLISHED = select(documents.c.import_id)
_Change = Callable[[list[Piece], int], list[Piece]]
"""From the pairs as they are, and the number that the edit will have."""


class PairEditor:
    def __init__(self, corpus: Corpus, author: str) -> None:
        self._corpus, self._author = corpus, author

    def link(self, pair_id: str, linking: Linking, seen: str) -> int:
        def change(old: list[Piece], number: int) -> list[Piece]:
            if not old[0].pair.is_paired:
                raise InputError("A sentence with no partner has nothing to be linked to.")
            pair = linking.applied_to(old[0].pair)
            return [Piece(pair_id, replace(pair, links_edit=number, confidence=1.0))]

        return self._replace(Kind.LINKS, [pair_id], seen, change)

    def hide(self, pair_id: str, is_hidden: bool) -> int:
        """It overwrites nothing, so it cannot conflict."""

        def change(old: list[Piece], _: int) -> list[Piece]:
            return [Piece(pair_id, replace(old[0].pair, is_hidden=is_hidden))]

        return self._replace(Kind.HIDING, [pair_id], None, change)

    def reword(self, ids: Sequence[str], texts: Sequence[Texts], seen: str) -> int:
        """Correct, split, merge, shift or unpair. With the same text, confirm the pairing."""
        trimmed = [(left.strip(), right.strip()) for left, right in texts]
        languages = self._corpus.languages()
        return self._replace(
            Kind.SENTENCES, ids, seen, lambda old, _: reword(old, trimmed, languages)
        )

    def undo(self, edit: Edit) -> int:
        done = edit.read(Replacement)
        ids, seen = [piece.id for piece in done.after], version_of(done.after)
        return self._replace(edit.thing.kind, ids, seen, lambda *_: done.before, edit.id)

    def _replace(
        self,
        kind: Kind,
        ids: Sequence[str],
        seen: str | None,
        change: _Change,
        undoes: int | None = None,
    ) -> int:
        with self._corpus.store.database.writing() as connection:
            log, run = Log(connection), find_run(connection, ids)
            if not run:
                raise ConflictError("These pairs have been split, merged or removed. Reload.")
            document, old = run[0].document, [placed.piece for placed in run]
            if seen is not None and seen != version_of(old):
                # Spans that were counted in another text cannot be saved even on purpose.
                is_void = kind == Kind.LINKS and not seen.startswith(old[0].text_version)
                way_past = "" if is_void or undoes else version_of(old)
                raise conflict(_last_edit_of(log, document, ids), way_past, _in_brief(old))
            new = change(old, log.last_number() + 1)
            if kind == Kind.SENTENCES:
                self._stop_imports(log, document)
            swap(connection, run, new)
            if kind != Kind.HIDING or undoes:
                set_pending(connection, new, is_pending=True)
            thing = Thing(kind, document, ids[0])
            number = log.append(self._author, thing, Replacement(old, new), undoes)
        # It is saved, so the editor waits neither for a slow server nor for a long backlog.
        indexing = Thread(target=self._index, name="index", daemon=True)
        indexing.start()
        indexing.join(self._corpus.settings.timeout / 2)
        return number

    def _index(self) -> None:
        with suppress(UnavailableError):  # the index will heal
            self._corpus.index.catch_up(wait=False)

    def _stop_imports(self, log: Log, document: str) -> None:
        """A realignment copies pairs by position, so none may be under way or be resumed."""
        try:
            with self._corpus.store.database.lock(f"document-{document}", wait=False):
                drafts = imports.c.document_id == document, imports.c.id.not_in(_PUBLISHED)
                log.connection.execute(update(imports).where(*drafts).values(is_open=False))
        except TimeoutError:
            raise UnavailableError(
                "This document is being imported again. Change its sentences when that is done."
            ) from None


def _last_edit_of(log: Log, document: str, ids: Sequence[str]) -> Edit | None:
    for edit in reversed(log.of_kinds(*PAIR_KINDS, topic=document)):
        if any(piece.id in ids for piece in edit.read(Replacement).after):
            return edit
    return None


def _in_brief(pieces: Sequence[Piece]) -> str:
    return " | ".join(_pair_in_brief(piece) for piece in pieces)


def _pair_in_brief(piece: Piece) -> str:
    pair, (left, right) = piece.pair, piece.pair.sides
    links = [
        f"{left.form(left.tokens[k.left])}–{right.form(right.tokens[k.right])} ({k.tier})"
        for k in pair.links
        if k.mark
    ]
    return " ".join([*piece.texts, ", ".join(links), "(hidden)" if pair.is_hidden else ""]).strip()
