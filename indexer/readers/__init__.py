"""Reads users' files into sources to import. Start at `read`. See docs/builders/formats.md."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Langs
from diglot_core.readers.files import File, on_disk
from diglot_core.readers.tags import parse_langs
from indexer.readers.archives import files_at
from indexer.readers.comparable import DICTIONARY_ALONE, read_comparable
from indexer.readers.documents import Options
from indexer.readers.finder import DocumentFinder
from indexer.readers.sides import ExpectedLangs
from indexer.readers.texts import read_from
from indexer.sources import Skipped, Source

__all__ = ["parse_langs", "read", "read_files"]


def read(
    paths: Sequence[Path],
    *,
    langs: Langs | None = None,
    corpus_langs: Langs | None = None,
    encoding: str | None = None,
    paired: bool = False,
    links: Path | None = None,
    columns: Sequence[str] = (),
    comparable: bool = False,
    dictionary: Path | None = None,
) -> Iterator[Source | Skipped]:
    """Yields the documents in a file, folder, archive, manifest, or a text and its translation.

    `langs` are in the order of the files or columns. Sources have their sides in the order of
    `corpus_langs`, else of `langs`, else of the first document. A Skipped is a file of a folder or
    an archive that is not a document. With `comparable`, two texts or folders make one document.
    """
    if len(paths) not in (1, 2):
        raise InputError("Give one file or folder, or a text and its translation.")
    expected = ExpectedLangs(langs, corpus_langs)
    if comparable:
        if paired or links:
            raise InputError("--comparable finds the pairs itself. Leave out --paired and --links.")
        found = read_comparable(paths, expected, encoding, dictionary)
        yield from found.skipped
        yield read_from(found.source, min(paths))
        return
    if dictionary:
        raise InputError(DICTIONARY_ALONE)
    finder = DocumentFinder(Options(expected, paired, on_disk(links) if links else None, columns))
    files = [file for path in paths for file in files_at(path, encoding)]
    if any(path.is_dir() for path in paths):
        yield from finder.collection(" and ".join(map(str, paths)), files)
    else:
        yield from finder.files(files)


def read_files(
    files: Sequence[File],
    expected: ExpectedLangs,
    *,
    paired: bool,
    comparable: bool,
    columns: Sequence[str],
) -> Iterator[Source | Skipped]:
    """Like `read`, for files that are not on disk. More than two are taken as a folder's."""
    if comparable:
        found = read_comparable(files, expected, None, None)
        yield from found.skipped
        yield found.source
        return
    finder = DocumentFinder(Options(expected, paired, None, columns))
    if len(files) > 2:
        yield from finder.collection(f"{files[0]}, {files[1]}, …", files)
    else:
        yield from finder.files(files)
