"""Takes documents through the stages in `stages.py`, and into the store."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property, partial
from pathlib import Path

from diglot_core.corpus import Corpus
from diglot_core.editing.links import with_new_words_linked
from diglot_core.editing.outdated import listing_outdated_edits
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Document, Metadata, Pair
from diglot_core.model.progress import Progress, silent
from diglot_core.store.edits.pending import pending_pairs, save_links
from diglot_core.store.imports import ImportDraft, add_word_vectors, drafting
from indexer.checking import Findings
from indexer.pipeline.analysis import reanalyse
from indexer.pipeline.inherited_layout import InheritedLayout
from indexer.pipeline.reading import CheckedSource, ReadyRows
from indexer.pipeline.ready_pairs import refuse_if_unfit
from indexer.pipeline.running import Placement, SectionRunner
from indexer.pipeline.stages import word_vectors
from indexer.pipeline.writing import write
from indexer.sources import Skipped, Source
from indexer.words.aligner import Aligner, load_aligner
from indexer.words.linker import link
from indexer.words.refining import refine

_READ_AT_ONCE, _UPDATED_AT_ONCE = 1000, 50


class Outcome(Enum):
    ADDED = auto()
    REPLACED = auto()
    ALREADY_THERE = auto()
    PAIRED_OTHERWISE = auto()
    """The text is already there, but was added with another dictionary, gold links or markup."""
    DESCRIBED = auto()
    """The text was already there, and its metadata was updated."""
    DESCRIBED_OTHERWISE = auto()
    """The text is already there with other metadata, which is kept without --replace."""


@dataclass(frozen=True)
class Report:
    outcome: Outcome
    document: Document
    skipped: Sequence[Skipped] = ()
    resumed: bool = False
    findings: Findings = field(default_factory=Findings)


class Pipeline:
    def __init__(
        self,
        corpus: Corpus,
        model: str | Aligner | None = None,
        progress: Progress = silent,
        placement: Placement = Placement(),  # noqa: B008
        load: Callable[[str | None, str | None], Aligner] | None = None,
    ) -> None:
        self.corpus, self._model, self.progress = corpus, model, progress
        self._placement, self._load = placement, load or load_aligner
        named = model if isinstance(model, str) else None
        self.runner = SectionRunner(placement, named, lambda: self.aligner)

    @cached_property
    def aligner(self) -> Aligner:
        """The word aligner, loaded only when there is something to link."""
        model, placement = self._model, self._placement
        if model is None or isinstance(model, str):
            return self._load(model, "cpu" if placement.ray else placement.device)
        return model

    def add(self, source: Source, checked: CheckedSource, old: Document | None = None) -> Report:
        """Adds a source atomically, replacing the `old` document if one is given."""
        store, content, title = self.corpus.store, checked.content_hash, source.metadata.title
        signature, replaces = self.aligner.signature, old.id if old else None
        with store.database.lock(f"content-{content}"):
            if known := store.document_with(content):  # another process was adding it
                return Report(Outcome.ALREADY_THERE, known)
            with drafting(
                store.database, content, signature, replaces, title=title, origin=source.origin
            ) as draft:
                resumed = any(draft.done) or self._checkpoint(checked).exists()
                findings = self.stage(checked, draft, title, old)
                draft.publish(source.metadata, source.langs, source.origin)
                self.forget(checked)
                document = store.document(draft.document_id)
        outcome = Outcome.REPLACED if old else Outcome.ADDED
        return Report(outcome, document, checked.still_skipped(findings.moved), resumed, findings)

    def stage(
        self, checked: CheckedSource, draft: ImportDraft, title: str, old: Document | None
    ) -> Findings:
        """Fills an import with a source's pairs, and leaves it unpublished."""
        is_ready_made = isinstance(checked.content, ReadyRows)
        inherited = InheritedLayout(self.corpus.store, old) if old and is_ready_made else None
        try:
            return self._run(checked, draft, title, inherited)
        except InputError:
            # A second try that resumed would skip the checks that refused this one.
            self.forget(checked)
            draft.discard()
            raise

    def forget(self, checked: CheckedSource) -> None:
        """Deletes the saved work of pairing comparable texts."""
        self._checkpoint(checked).unlink(missing_ok=True)

    def realign(self) -> Iterator[Document]:
        """Relinks each document that another model linked, and yields it when it is done."""
        self.corpus.langs()  # an empty corpus is an error
        signature = self.aligner.signature
        if stale := [each for each in self.corpus.store.documents() if each.model != signature]:
            with listing_outdated_edits(self.corpus):
                yield from self._realign(stale)

    def _realign(self, documents: Sequence[Document]) -> Iterator[Document]:
        store, langs, signature = self.corpus.store, self.corpus.langs(), self.aligner.signature
        for listed in documents:
            content = store.content_hash(listed)
            with drafting(store.database, content, signature, listed.id) as draft:
                # While we waited for the lock, it may have been edited, relinked or removed.
                now = next((each for each in store.documents() if each.id == listed.id), None)
                if not now or now.model != listed.model or store.content_hash(now) != content:
                    continue
                pairs, size = partial(self._stored_pairs, now), now.pairs + now.unpaired
                source = CheckedSource(self.corpus.languages(), pairs, (size, size))
                self._run(source, draft, now.metadata.title)
                draft.publish(Metadata(""), langs)
            yield store.document(listed.id)

    def update(self) -> int:
        """Links the pairs whose text editors have changed, and returns how many there were."""
        languages, store, count = self.corpus.languages(), self.corpus.store, 0
        while pending := pending_pairs(store.database, _UPDATED_AT_ONCE):
            analysed = [reanalyse(each.pair, languages) for each in pending]
            refined = refine(link(analysed, self.aligner, languages), self.aligner, languages)
            merged = [
                with_new_words_linked(old.pair, new) if old.pair.has_curated_links else new
                for old, new in zip(pending, refined, strict=True)
            ]
            add_word_vectors(store.database, word_vectors(refined, self.aligner, languages))
            save_links(store.database, pending, merged)
            count += len(pending)
        return count

    def _run(
        self,
        source: CheckedSource,
        draft: ImportDraft,
        title: str,
        inherited: InheritedLayout | None = None,
    ) -> Findings:
        """Runs the stages after `reading.read`, resuming where the draft ends."""
        findings, units, is_whole = Findings(), source.units_before, not any(draft.done)
        checkpoint = self._checkpoint(source)
        batches = self.runner.batches(source, draft.done, findings, checkpoint, self.progress)
        with self.progress(title, units(source.size) - units(draft.done), source.unit) as advance:
            for batch in batches:
                start = draft.done
                write(self.corpus.store, draft, batch, inherited)
                advance(units(batch.end) - units(start))
        if is_whole and isinstance(source.content, ReadyRows):
            refuse_if_unfit(source.content, findings)
        return findings

    def _checkpoint(self, source: CheckedSource) -> Path:
        return self.corpus.settings.folder / f"pairing-{source.content_hash}.sqlite"

    def _stored_pairs(self, document: Document, start: int) -> Iterator[Pair]:
        """Reads in slices, so that no read transaction stays open while the model runs."""
        for first in range(start, document.pairs + document.unpaired, _READ_AT_ONCE):
            rows = self.corpus.store.pairs_of(document, first, first + _READ_AT_ONCE)
            yield from [stored.pair for stored in rows]
