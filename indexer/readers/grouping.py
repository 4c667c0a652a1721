"""Finds which files of a folder or an archive are a text and its translation."""

from collections.abc import Iterable
from pathlib import PurePath

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Langs
from diglot_core.readers.files import File
from diglot_core.readers.tags import language_named, short_tag
from indexer.readers import names

_ABOUT_CORPUS = {"readme", "license", "licence", "copying", "citation", "info"}


def is_about_corpus(file: File) -> bool:
    """Whether it is a README, a licence or the like, or one of OPUS's id and score files."""
    return file.name.stem.casefold() in _ABOUT_CORPUS or file.suffix in (".ids", ".scores")


def pair_by_name(texts: Iterable[File], langs: Langs | None) -> list[tuple[File, File]]:
    """Pairs the texts whose paths differ only in their language."""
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
                "%(name)s: it has versions in %(langs)s. Choose two with --langs.",
                name=versions[0][1],
                langs=", ".join((tag for tag, _ in versions)),
            )
        if len(versions) == 2 and versions[0][0] != versions[1][0]:
            found.append((versions[0][1], versions[1][1]))
    return found
