"""An editor's changes to pairs: links, hiding and sentences."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.editing import conflicts, reviews
from diglot_core.editing.indexing import index_briefly
from diglot_core.editing.links import LinkEdit
from diglot_core.editing.rewording import Texts, reword
from diglot_core.model.errors import ConflictError, UnavailableError
from diglot_core.model.pairs import Pair
from diglot_core.model.saved import Effect, Saved, unchanged
from diglot_core.store.edits.log import Edit, EditKind, EditLog, in_force
from diglot_core.store.edits.rows import (
    NamedPair,
    PairRow,
    Replacement,
    close_drafts,
    find_run,
    published_ids,
    save_edit,
)
from diglot_core.store.packing import links_digest


class PairEditor:
    """`seen` is the version of a pair that the editor's page showed."""

    def __init__(self, corpus: Corpus, author: str) -> None:
        self._corpus, self._author = corpus, author

    def link(self, pair_id: str, linking: LinkEdit, seen: str) -> Saved:
        languages = self._corpus.languages()
        with self._writing() as log:
            run, is_partial = find_run(log.connection, [pair_id]), linking.only is not None
            if conflicts.is_current(_pieces(run), [seen], with_links=True):
                pair = linking.applied_to(run[0].named.pair)
            else:
                divergence = conflicts.divergence_of(log, [pair_id], [seen], with_links=True)
                pair, is_partial = conflicts.merged_links(divergence, linking, languages), True
            old = run[0].named.pair
            is_seen = is_partial or reviews.linker_of(log, old) is not None
            if is_seen and (pair.links, pair.sides) == (old.links, old.sides):
                return unchanged(old.links_edit, *_review_effects(log, [old], [old]))
            confidence = old.confidence if is_partial else 1.0
            pair = replace(pair, links_edit=log.last_number() + 1, confidence=confidence)
            return self._save(
                log, EditKind.LINKS, run, [NamedPair(pair_id, pair)], is_partial=is_partial
            )

    def hide(self, pair_id: str, is_hidden: bool, seen: str | None = None) -> Saved:
        with self._writing() as log:
            run = find_run(log.connection, [pair_id])
            if not run or (
                seen and not conflicts.is_current(_pieces(run), [seen], with_links=False)
            ):
                divergence = conflicts.divergence_of(log, [pair_id], [seen or ""], with_links=False)
                divergence.refuse_unless_shown()
            pair = run[0].named.pair
            if pair.is_hidden == is_hidden:
                return unchanged()
            new = NamedPair(pair_id, replace(pair, is_hidden=is_hidden))
            return self._save(log, EditKind.HIDING, run, [new])

    def reword(self, ids: Sequence[str], texts: Sequence[Texts], seen: Sequence[str]) -> Saved:
        """Corrects, splits, merges, shifts or unpairs. The same text confirms the pairing."""
        texts = [(left.strip(), right.strip()) for left, right in texts]
        languages = self._corpus.languages()
        with self._writing() as log:
            run = find_run(log.connection, ids)
            if not conflicts.is_current(_pieces(run), seen, with_links=False):
                divergence = conflicts.divergence_of(log, ids, seen, with_links=False)
                run, texts = divergence.run, conflicts.merged_texts(divergence, texts)
            old = _pieces(run)
            if [piece.texts for piece in old] != texts:
                return self._save(log, EditKind.SENTENCES, run, reword(old, texts, languages))
            confirmed = [NamedPair(piece.id, replace(piece.pair, confidence=1.0)) for piece in old]
            return (
                unchanged()
                if confirmed == old
                else self._save(log, EditKind.SENTENCES, run, confirmed)
            )

    def undo(self, edit: Edit) -> Saved:
        done = edit.read(Replacement)
        ids = [piece.id for piece in done.after]
        with self._writing() as log:
            later = in_force(
                log.of_pairs([pair_id for pair_id, _ in done.pair_keys], after=edit.id)
            )
            refuse_if_built_on(edit, later or reviews.reviews_since(log, edit, self._author))
            run = find_run(log.connection, ids)
            coming_back = [piece.id for piece in done.before if piece.id not in ids]
            is_as_left = [placed.named.texts for placed in run] == [p.texts for p in done.after]
            if not is_as_left or published_ids(log.connection, coming_back):
                raise ConflictError("This text has been replaced or removed. Reload the page.")
            return self._save(log, edit.key.kind, run, done.before, undoes=edit.id)

    def _save(
        self,
        log: EditLog,
        kind: EditKind,
        run: Sequence[PairRow],
        new: list[NamedPair],
        *,
        undoes: int | None = None,
        is_partial: bool = False,
    ) -> Saved:
        done = Replacement(_pieces(run), new)
        if done.changes_text:
            self._stop_imports(log, run[0].document)
        old, now = ([piece.pair for piece in pieces] for pieces in (done.before, new))
        effects = [] if kind == EditKind.HIDING else _review_effects(log, old, now)
        if done.shows_hidden_text:
            effects.append(Effect.SHOWN_AGAIN)
        elif kind == EditKind.SENTENCES and _hides_more(done):
            effects.append(Effect.HIDDEN_TOO)
        number = save_edit(log, self._author, kind, run, new, undoes=undoes, is_partial=is_partial)
        return Saved(number, effects=tuple(effects))

    @contextmanager
    def _writing(self) -> Iterator[EditLog]:
        with self._corpus.store.database.writing() as connection:
            yield EditLog(connection)
        index_briefly(self._corpus)

    def _stop_imports(self, log: EditLog, document: str) -> None:
        try:
            with self._corpus.store.database.lock(f"document-{document}", wait=False):
                close_drafts(log.connection, document)
        except TimeoutError:
            raise UnavailableError(
                "This document is being imported again. Change its sentences when that is done."
            ) from None


def refuse_if_built_on(edit: Edit, later: Sequence[Edit]) -> None:
    """Refuses an undo that would wipe out later edits of the same thing."""
    if any(each.undoes == edit.id for each in later):
        raise ConflictError("This edit has been undone already.")
    if later:
        raise ConflictError(
            "%(name)s has worked on this since, in edit %(number)s. That must be undone first.",
            name=later[-1].author,
            number=later[-1].id,
        )


def _review_effects(log: EditLog, old: Sequence[Pair], new: Sequence[Pair]) -> list[Effect]:
    before, after = ({reviews.status_of(log, pair) for pair in pairs} for pairs in (old, new))
    if reviews.Status.DISPUTED in after:
        return [Effect.STILL_DISPUTED]
    is_same = list(map(links_digest, old)) == list(map(links_digest, new))
    was_reviewed = before & {reviews.Status.VERIFIED, reviews.Status.DISPUTED}
    is_lost = was_reviewed and not is_same and reviews.Status.VERIFIED not in after
    return [Effect.REVIEW_REOPENED] if is_lost else []


def _hides_more(done: Replacement) -> bool:
    """Whether text that readers could see has moved into a hidden pair."""
    before, after = (
        [piece.texts for piece in pieces if not piece.pair.is_hidden]
        for pieces in (done.before, done.after)
    )
    return len(before) < len(done.before) and before != after


def _pieces(run: Sequence[PairRow]) -> list[NamedPair]:
    return [placed.named for placed in run]
