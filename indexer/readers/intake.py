"""The walk through folders, archives and manifests down to documents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import normpath

from diglot_core.model.errors import InputError
from indexer.readers import limits, manifests
from indexer.readers.archives import Archive
from indexer.readers.documents import Options, from_one_file, from_two_texts, tables_of
from indexer.readers.files import File, NotDocumentError
from indexer.readers.formats.tables import Table
from indexer.readers.grouping import couples, is_paperwork
from indexer.readers.kinds import RAW_TEXTS, Kind, kind_of
from indexer.readers.sides import Wanted
from indexer.readers.texts import described, read_from, unwrapped
from indexer.sources import Skipped, Source

Found = Iterator[Source | Skipped]


class Intake:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._listed: set[str] = set()
        """The files that manifests name, which their folder must not give again."""

    def files(self, files: Sequence[File], depth: int = 0, options: Options | None = None) -> Found:
        """One file, or a text and its translation."""
        if depth > limits.NESTING:
            raise InputError(
                f"{files[0]}: archives or manifests are nested more than {limits.NESTING} deep. "
                "Unpack them, and check that no manifest lists itself."
            )
        current = options or self._options
        if len(files) == 2 and (current.paired or any(map(_is_raw_text, files))):
            yield self._noted(from_two_texts((files[0], files[1]), current), files)
        else:
            for file in files:
                yield from self._file(file, depth, options or self._options)

    def collection(self, name: str, files: Sequence[File], depth: int = 0) -> Found:
        """The documents in a folder or an archive."""
        skipped = []
        found_any = False
        for found in self._collected(files, depth):
            if isinstance(found, Skipped):
                skipped.append(found)
            else:
                found_any = True
            yield found
        if not found_any:
            cause = f"{skipped[0].place}: {skipped[0].reason}" if skipped else "Check the path."
            raise NotDocumentError(name, f"it holds no documents. {cause}")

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
            yield self._noted(from_one_file(file, kind, tables, options), [file])

    def _manifest(self, table: Table, depth: int) -> Found:
        entries = list(manifests.entries(table))
        # A slip in the last row should not wait for the first book to be linked.
        for entry in entries:
            for file in entry.files:
                try:
                    file.head(1)
                except InputError as error:
                    raise InputError(f"{entry.place}: {error}") from error
                self._listed.add(normpath(file.path))
        for entry in entries:
            wanted = self._options.wanted
            options = replace(self._options, paired=self._options.paired or entry.paired)
            if entry.langs:
                order = wanted.corpus_langs or wanted.langs
                options = replace(options, wanted=Wanted(entry.langs, order))
            try:
                for found in self.files(entry.files, depth, options):
                    if isinstance(found, Skipped):
                        yield found
                    else:
                        yield described(found, entry.metadata)
            except InputError as error:
                raise InputError(f"{entry.place}: {error}") from error

    def _collected(self, files: Sequence[File], depth: int) -> Found:
        listings = list(filter(_is_manifest, files))
        for file in listings:
            yield from self._member([file], depth)
        rest = [f for f in files if f not in listings and normpath(f.path) not in self._listed]
        documents = [file for file in rest if not is_paperwork(file)]
        texts = list(filter(_is_raw_text, documents))
        groups = {pair[0]: pair for pair in couples(texts, self._options.wanted.pair)}
        # Two texts by themselves are a couple, whatever their names.
        if len(texts) == len(documents) == 2 and not (groups or listings or _tables(texts[0])):
            groups = {texts[0]: (texts[0], texts[1])}
        partners = {second for _, second in groups.values()}
        for file in rest:
            if is_paperwork(file):
                yield Skipped(str(file), "it describes the corpus, and is not part of it")
            elif file not in partners:
                yield from self._member(groups.get(file, [file]), depth)

    def _member(self, files: Sequence[File], depth: int) -> Found:
        try:
            yield from self.files(files, depth)
        except NotDocumentError as error:
            yield Skipped(error.name, error.reason)
            others = (file for file in files if len(files) > 1 and str(file) not in error.name)
            yield from (Skipped(str(file), "its translation cannot be read") for file in others)

    def _noted(self, source: Source, files: Sequence[File]) -> Source:
        """The first document sets the languages, and their order, for those after it."""
        wanted = Wanted(self._options.wanted.langs, source.langs)
        self._options = replace(self._options, wanted=wanted)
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
