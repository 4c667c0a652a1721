"""Finds the documents in folders, archives and manifests, recursively."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import normpath

from diglot_core.model.errors import InputError
from diglot_core.readers import limits
from diglot_core.readers.files import File, NotDocumentError, have_same_content
from indexer.readers import manifests
from indexer.readers.archives import Archive
from indexer.readers.documents import Options, from_one_file, from_two_texts, tables_of
from indexer.readers.formats.tables import Table
from indexer.readers.grouping import is_about_corpus, pair_by_name
from indexer.readers.kinds import RAW_TEXTS, Kind, kind_of
from indexer.readers.sides import ExpectedLangs
from indexer.readers.texts import described, read_from, unwrapped
from indexer.sources import Skipped, Source

Found = Iterator[Source | Skipped]


class DocumentFinder:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._listed: set[str] = set()
        """The files that manifests list, so that they are not read again with their folder."""

    def files(self, files: Sequence[File], depth: int = 0, options: Options | None = None) -> Found:
        """Yields the documents in one file, or in a text and its translation."""
        if depth > limits.NESTING:
            raise InputError(
                "%(name)s: archives or manifests are nested more than %(limit)s deep. Unpack "
                "them, and check that no manifest lists itself.",
                name=files[0],
                limit=limits.NESTING,
            )
        current = options or self._options
        if len(files) == 2 and have_same_content(*files):
            files = files[:1]
        are_texts = len(files) == 2 and (current.paired or any(map(_is_raw_text, files)))
        if are_texts and (source := from_two_texts((files[0], files[1]), current)):
            yield self._recorded(source, files)
            return
        for file in files:
            yield from self._file(file, depth, options or self._options)

    def collection(self, name: str, files: Sequence[File], depth: int = 0) -> Found:
        """Yields the documents in a folder or an archive."""
        skipped = []
        found_any = False
        for found in self._collected(files, depth):
            if isinstance(found, Skipped):
                skipped.append(found)
            else:
                found_any = True
            yield found
        if not found_any:
            cause = skipped[0].in_full() if skipped else InputError("Check the path.")
            raise NotDocumentError(name, "it holds no documents. %(cause)s", cause=cause)

    def _file(self, file: File, depth: int, options: Options) -> Found:
        kind = kind_of(file)
        if kind is Kind.ARCHIVE:
            yield from self.collection(str(file), Archive(file).members(), depth + 1)
            return
        tables = tables_of(file, kind)
        if listings := [table for table in tables if manifests.file_columns(table)]:
            for table in listings:
                yield from self._manifest(table, depth + 1)
        else:
            for source in from_one_file(file, kind, tables, options):
                yield self._recorded(source, [file])

    def _manifest(self, table: Table, depth: int) -> Found:
        entries = list(manifests.entries(table))
        # Check every row first, so that a mistake is reported before any slow work.
        for entry in entries:
            for file in entry.files:
                try:
                    file.head(1)
                except InputError as error:
                    raise InputError(
                        "%(place)s: %(cause)s", place=entry.place, cause=error
                    ) from error
                self._listed.add(normpath(file.path))
        for entry in entries:
            expected = self._options.expected
            options = replace(self._options, paired=self._options.paired or entry.paired)
            if entry.langs:
                order = expected.corpus_langs or expected.langs
                options = replace(options, expected=ExpectedLangs(entry.langs, order))
            try:
                for found in self.files(entry.files, depth, options):
                    yield found if isinstance(found, Skipped) else described(found, entry.metadata)
            except InputError as error:
                raise InputError("%(place)s: %(cause)s", place=entry.place, cause=error) from error

    def _collected(self, files: Sequence[File], depth: int) -> Found:
        listings = list(filter(_is_manifest, files))
        for file in listings:
            yield from self._member([file], depth)
        rest = [f for f in files if f not in listings and normpath(f.path) not in self._listed]
        documents = [file for file in rest if not is_about_corpus(file)]
        texts = list(filter(_is_raw_text, documents))
        groups = {pair[0]: pair for pair in pair_by_name(texts, self._options.expected.pair)}
        # Two texts alone are a text and its translation, whatever their names.
        if len(texts) == len(documents) == 2 and not (groups or listings or _tables(texts[0])):
            groups = {texts[0]: (texts[0], texts[1])}
        partners = {second for _, second in groups.values()}
        for file in rest:
            if is_about_corpus(file):
                yield Skipped(str(file), "it describes the corpus, and is not part of it")
            elif file not in partners:
                yield from self._member(groups.get(file, [file]), depth)

    def _member(self, files: Sequence[File], depth: int) -> Found:
        try:
            yield from self.files(files, depth)
        except NotDocumentError as error:
            yield Skipped.because(error.name, error.cause)
            others = (file for file in files if len(files) > 1 and str(file) not in error.name)
            yield from (Skipped(str(file), "its translation cannot be read") for file in others)

    def _recorded(self, source: Source, files: Sequence[File]) -> Source:
        self._options = self._options.after(source)
        return read_from(source, min(file.path for file in files))


def _tables(file: File) -> list[Table]:
    try:
        return tables_of(file, kind_of(file))
    except NotDocumentError:
        return []


def _is_manifest(file: File) -> bool:
    may_be_table = file.suffix in (".csv", ".tsv", ".xlsx", ".xls", ".ods")
    return may_be_table and any(map(manifests.file_columns, _tables(file)))


def _is_raw_text(file: File) -> bool:
    try:
        return kind_of(unwrapped(file)) in RAW_TEXTS
    except NotDocumentError:
        return False
