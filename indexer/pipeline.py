"""Takes a document through the model and into the store."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from corpus.corpus import Corpus
from corpus.progress import Progress, silent
from corpus.store.staging import Draft, drafting
from corpus.types import Document
from indexer.batches import by_tokens
from indexer.drafting import Done, Material, material_of
from indexer.sources import Skipped, Source
from indexer.words.aligner import WordAligner
from indexer.words.linker import Linker, Unlinked


class Outcome(Enum):
    ADDED = auto()
    REPLACED = auto()
    ALREADY_THERE = auto()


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
        model: str | WordAligner | None = None,
        progress: Progress = silent,
    ) -> None:
        self._corpus, self._model, self._progress = corpus, model, progress

    @cached_property
    def aligner(self) -> WordAligner:
        """Loaded only when there is something new to link."""
        model = self._model
        return model if isinstance(model, WordAligner) else WordAligner.load(model)

    def add(self, source: Source, *, replace: bool = False) -> Report:
        """All or nothing. With `replace`, it takes the place of the document with its title."""
        store, material = self._corpus.store, material_of(source)
        content = material.content_hash
        if known := store.document_with(content):
            return Report(Outcome.ALREADY_THERE, known)
        titles = {document.metadata.title for document in store.documents()}
        title = source.metadata.title
        old = store.document(title).id if replace and title in titles else None
        signature = self.aligner.signature
        with store.database.lock(f"content-{content}"):
            if known := store.document_with(content):  # another process was adding it
                return Report(Outcome.ALREADY_THERE, known)
            with drafting(store.database, content, signature, old) as draft:
                resumed = any(draft.done)
                self.fill(draft, material, title)
                draft.publish(source.metadata, source.langs)
                document = store.document(draft.document_id)
        return Report(
            Outcome.REPLACED if old else Outcome.ADDED, document, material.skipped, resumed
        )

    def fill(self, draft: Draft, material: Material, title: str) -> None:
        encoder = self.aligner.encoder
        linker = Linker(self.aligner, material.languages)
        left_to_do = material.steps(material.size) - material.steps(draft.done)
        pairs = material.pairs(encoder, draft.done)
        with self._progress(title, left_to_do, material.unit) as advance:
            for batch in by_tokens(pairs, _tokens, self.aligner.tokens_at_once):
                before, done = material.steps(draft.done), batch[-1][1]
                draft.stage(linker.link([unlinked for unlinked, _ in batch]), done)
                advance(material.steps(done) - before)


def _tokens(item: tuple[Unlinked, Done]) -> int:
    return sum(len(side.tokens) for side in item[0].pair.sides)
