"""Takes a document through the model and into the store."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from diglot_core.corpus import Corpus
from diglot_core.languages import Languages
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Document, Pair
from diglot_core.model.progress import Progress, silent
from diglot_core.store.imports import ImportDraft, add_word_vectors, drafting
from indexer.batches import ahead, by_tokens
from indexer.comparable.memo import Memo
from indexer.comparable.models import Models
from indexer.drafting import Done, Material, Stored
from indexer.encoder.encoder import Encoder
from indexer.readers.texts import overlay
from indexer.sources import Skipped, Source
from indexer.words.aligner import WordAligner
from indexer.words.linker import Unlinked, link_pairs
from indexer.words.models import Aligner, load_aligner
from indexer.words.names import with_whole_names
from indexer.words.stress import with_stress
from indexer.words.word_vectors import new_word_vectors


class Outcome(Enum):
    ADDED = auto()
    REPLACED = auto()
    ALREADY_THERE = auto()
    PAIRED_OTHERWISE = auto()
    """The text is there, from a run with other options for finding its pairs or links."""
    DESCRIBED = auto()
    """The text was there, and its document now has the details that were given."""
    DESCRIBED_OTHERWISE = auto()
    """The text is there with other details, which stay, since replacing was not asked for."""


@dataclass(frozen=True)
class Report:
    outcome: Outcome
    document: Document
    skipped: Sequence[Skipped] = ()
    resumed: bool = False
    """Whether it went on from an interrupted run."""


class Pipeline:
    def __init__(
        self,
        corpus: Corpus,
        model: str | Aligner | None = None,
        progress: Progress = silent,
    ) -> None:
        self.corpus, self._model, self._progress = corpus, model, progress

    @cached_property
    def aligner(self) -> Aligner:
        """Loaded only when there is something new to link."""
        model = self._model
        return load_aligner(model) if model is None or isinstance(model, str) else model

    def encoder(self) -> Encoder:
        if not isinstance(self.aligner, WordAligner):
            raise InputError("A statistical model links words only, so it needs ready pairs.")
        return self.aligner.encoder

    @contextmanager
    def models(self, content_hash: str | None = None) -> Iterator[Models]:
        """For comparable texts. What they work out for a document is kept until it is in."""
        name = self._model if isinstance(self._model, str) else None
        with closing(Memo(self._memo_of(content_hash) if content_hash else None)) as memo:
            yield Models(self.aligner, memo, self._progress, name)

    def add(self, source: Source, material: Material, old: Document | None = None) -> Report:
        """All or nothing. It takes the place of the `old` document, if one is given."""
        store, content, title = self.corpus.store, material.content_hash, source.metadata.title
        metadata = overlay(old.metadata, source.metadata) if old else source.metadata
        signature, replaces = self.aligner.signature, old.id if old else None
        with store.database.lock(f"content-{content}"):
            if known := store.document_with(content):  # another process was adding it
                return Report(Outcome.ALREADY_THERE, known)
            with drafting(
                store.database, content, signature, replaces, title=title, origin=source.origin
            ) as draft:
                memo = self._memo_of(content)
                resumed = any(draft.done) or memo.exists()
                try:
                    self._fill(draft, material, title)
                except InputError:
                    memo.unlink(missing_ok=True)  # nothing is left to go on with
                    raise
                draft.publish(metadata, source.langs, source.origin)
                memo.unlink(missing_ok=True)
                document = store.document(draft.document_id)
        return Report(
            Outcome.REPLACED if old else Outcome.ADDED, document, material.skipped, resumed
        )

    def realign(self) -> Iterator[Document]:
        """Link again each document that another model linked, and yield it when it is done."""
        store, langs = self.corpus.store, self.corpus.langs()
        signature = self.aligner.signature
        for listed in store.documents():
            if listed.model == signature:
                continue
            content = store.content_hash(listed)
            with drafting(store.database, content, signature, listed.id) as draft:
                # Editors may have split its pairs, and another process may have dealt with it.
                now = next((each for each in store.documents() if each.id == listed.id), None)
                if not now or now.model != listed.model or store.content_hash(now) != content:
                    continue
                self._fill(draft, Stored(store, now, langs), now.metadata.title)
                draft.publish(now.metadata, langs)
            yield store.document(listed.id)

    def link(self, batch: Sequence[Unlinked], languages: Languages) -> list[Pair]:
        """All that the models add to pairs. Vectors for their new words go into the store."""
        store, aligner = self.corpus.store, self.aligner
        linked = [
            with_stress(with_whole_names(pair, languages), languages)
            for pair in link_pairs(batch, aligner, languages)
        ]
        add_word_vectors(store.database, new_word_vectors(linked, languages, aligner, store))
        return linked

    def _memo_of(self, content_hash: str) -> Path:
        return self.corpus.settings.folder / f"pairing-{content_hash}.sqlite"

    def _fill(self, draft: ImportDraft, material: Material, title: str) -> None:
        left_to_do = material.steps(material.size) - material.steps(draft.done)
        pairs = material.pairs(self, draft.done)
        with self._progress(title, left_to_do, material.unit) as advance:
            for batch in ahead(by_tokens(pairs, _tokens, self.aligner.tokens_at_once)):
                before, done = material.steps(draft.done), batch[-1][1]
                draft.stage(self.link([item for item, _ in batch], material.languages), done)
                advance(material.steps(done) - before)


def _tokens(item: tuple[Unlinked, Done]) -> int:
    return sum(len(side.tokens) for side in item[0].pair.sides)
