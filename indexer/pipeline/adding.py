"""The entry point of `add`: decides whether each source is new, known, or a replacement."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from diglot_core.model.details import overlay
from diglot_core.model.errors import InputError
from diglot_core.model.layout import without_spaces
from diglot_core.model.pairs import Document, Metadata
from diglot_core.store.imports import describe
from indexer.pipeline.known_rows import with_known_rows
from indexer.pipeline.pipeline import Outcome, Pipeline, Report
from indexer.pipeline.reading import CheckedSource, read
from indexer.readers.texts import described
from indexer.sources import ComparableSource, InputRow, PairSource, Skipped, Source

_SAMPLED_PAIRS = 200
_LEAST_SHARED = 0.5


def add_all(
    pipeline: Pipeline, found: Iterable[Source | Skipped], details: Metadata, *, replace: bool
) -> Iterator[Report | Skipped]:
    """Yields a report for each source. No document that this run has seen is replaced."""
    run = _AddRun(pipeline, replace=replace)
    undecided: list[tuple[Source, CheckedSource]] = []
    for each in _read_ahead(pipeline, found, details):
        if isinstance(each, Skipped):
            yield each
            continue
        source, checked = each
        if report := run.add_by_content(source, checked):
            yield report
        else:
            undecided.append((source, checked))
    # Matching by title waits until the other files have claimed their own documents.
    for source, checked in undecided:
        yield run.add_by_title(source, checked)


def _read_ahead(
    pipeline: Pipeline, found: Iterable[Source | Skipped], details: Metadata
) -> Iterator[tuple[Source, CheckedSource] | Skipped]:
    """Lets workers begin the next documents. A file's error still comes after those before it."""
    runner, waiting = pipeline.runner, deque[tuple[Source, CheckedSource] | Skipped]()
    try:
        for each in found:
            if isinstance(each, Skipped):
                waiting.append(each)
            else:
                source = with_known_rows(described(each, details), pipeline.corpus.store)
                waiting.append((source, checked := read(source)))
                is_ahead = runner.lookahead > 1
                if is_ahead and not pipeline.corpus.store.document_with(checked.text_hash):
                    runner.expect(checked)
            while len(waiting) >= runner.lookahead:
                yield waiting.popleft()
    except InputError:
        yield from waiting
        raise
    yield from waiting


class _AddRun:
    def __init__(self, pipeline: Pipeline, *, replace: bool) -> None:
        self._pipeline, self._store, self._replace = pipeline, pipeline.corpus.store, replace
        self._seen: set[str] = set()
        self._titles: list[str] = []
        self._samples: dict[str, list[str]] = {}

    def add_by_content(self, source: Source, checked: CheckedSource) -> Report | None:
        """Adds or recognises a source. Returns None if only its title can tell what it replaces."""
        self._titles.append(source.metadata.title)
        if known := self._store.document_with(checked.duplicate_prefix):
            return self._record(self._known(source, known))
        if same_text := self._same_text(source, checked):
            if not self._replace or same_text.id in self._seen:
                return self._record(Report(Outcome.PAIRED_OTHERWISE, same_text))
            return self._add(source, checked, same_text)
        same_title = self._same_title(source) if self._replace else []
        if not same_title:
            return self._add(source, checked, None)
        origins = self._store.origins()
        own = [each for each in same_title if source.origin and origins[each.id] == source.origin]
        return self._add(source, checked, own[0]) if len(own) == 1 else None

    def add_by_title(self, source: Source, checked: CheckedSource) -> Report:
        """Replaces the only document with this title, or the one that shares most of its text."""
        title, same_title = source.metadata.title, self._same_title(source)
        is_only_source = self._titles.count(title) == 1
        if is_only_source and len(same_title) == 1:
            return self._add(source, checked, same_title[0])
        shares = _shares(source, [self._sample(each) for each in same_title])
        if max(shares, default=0) >= _LEAST_SHARED:
            return self._add(source, checked, same_title[shares.index(max(shares))])
        if is_only_source and same_title:
            ids = ", ".join(each.id for each in same_title)
            raise InputError(
                f"Several documents are called “{title}” ({ids}), and none has this text. Remove "
                "the one to replace by its id, and add this without --replace."
            )
        return self._add(source, checked, None)

    def _known(self, source: Source, known: Document) -> Report:
        wanted = overlay(known.metadata, source.details)
        if known.id in self._seen:
            return Report(Outcome.ALREADY_THERE, known)
        is_as_stored = wanted == known.metadata and self._store.origins()[known.id] == source.origin
        if self._replace and not is_as_stored:
            describe(self._store.database, known.id, wanted, source.origin)
        if wanted == known.metadata:
            return Report(Outcome.ALREADY_THERE, known)
        outcome = Outcome.DESCRIBED if self._replace else Outcome.DESCRIBED_OTHERWISE
        return Report(outcome, self._store.document(known.id))

    def _same_text(self, source: Source, checked: CheckedSource) -> Document | None:
        """Finds a document with the same text. For comparable texts the title must match too."""
        if not isinstance(source, ComparableSource):
            return self._store.document_with(checked.text_hash)
        hashes = ((each, self._store.content_hash(each)) for each in self._same_title(source))
        return next((each for each, its in hashes if its.startswith(checked.text_hash)), None)

    def _same_title(self, source: Source) -> list[Document]:
        return [
            each
            for each in self._store.documents()
            if each.metadata.title == source.metadata.title and each.id not in self._seen
        ]

    def _sample(self, document: Document) -> list[str]:
        if document.id not in self._samples:
            step = (document.pairs + document.unpaired) // _SAMPLED_PAIRS + 1
            pairs = (each.pair for each in islice(self._store.pairs_of(document), 0, None, step))
            texts = (side.text for pair in pairs for side in pair.sides if side.text)
            self._samples[document.id] = list(map(without_spaces, texts))
        return self._samples[document.id]

    def _add(self, source: Source, checked: CheckedSource, old: Document | None) -> Report:
        return self._record(self._pipeline.add(source, checked, old))

    def _record(self, report: Report) -> Report:
        self._seen.add(report.document.id)
        return report


def _shares(source: Source, samples: Sequence[Sequence[str]]) -> list[float]:
    """Returns, for each sample of sentences, the share that the source contains."""
    wanted = {text for sample in samples for text in sample}
    if isinstance(source, PairSource):
        rows = (row for row in source.rows() if isinstance(row, InputRow))
        held = wanted.intersection(without_spaces(text) for row in rows for text in row.texts)
    else:
        sides = map("".join, source.files) if isinstance(source, ComparableSource) else source.texts
        whole = without_spaces("".join(sides))
        held = {text for text in wanted if text in whole}
    return [sum(text in held for text in sample) / max(len(sample), 1) for sample in samples]
