"""Which files of a folder or an archive are a text and its translation."""

from collections.abc import Iterable
from pathlib import PurePath

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Langs
from indexer.readers import names
from indexer.readers.files import File
from indexer.readers.tags import language_named, short_tag

_PAPERWORK = {"readme", "license", "licence", "copying", "citation", "info"}


def is_paperwork(file: File) -> bool:
    """What ships with a corpus, OPUS's lists of sentence ids among it."""
    return file.name.stem.casefold() in _PAPERWORK or file.suffix in (".ids", ".scores")


def couples(texts: Iterable[File], langs: Langs | None) -> list[tuple[File, File]]:
    """Texts whose paths differ only in their language."""
    works: dict[tuple[PurePath, str], list[tuple[str, File]]] = {}
    for file in texts:
        name, tag = names.split_language(file)
        folder = file.path.parent
        if tag:
            work = folder.parent if language_named(folder.name) == tag else folder, name.casefold()
            works.setdefault(work, []).append((tag, file))
    found = []
    for versions in works.values():
        if langs and len(versions) > 2:
            versions = [(tag, file) for tag, file in versions if {tag, short_tag(tag)} & set(langs)]
        elif len(versions) > 2:
            raise InputError(
                f"{versions[0][1]}: it has versions in {', '.join(tag for tag, _ in versions)}. "
                "Choose two with --langs."
            )
        if len(versions) == 2 and versions[0][0] != versions[1][0]:
            found.append((versions[0][1], versions[1][1]))
    return found
