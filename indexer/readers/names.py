"""Reads languages and a title from a file's name."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from diglot_core.model.pairs import Langs, primary
from diglot_core.readers.files import File
from diglot_core.readers.tags import language_named

_SEPARATORS = " ._-()"
_SEPARATOR = re.compile(f"[{re.escape(_SEPARATORS)}]")
SUFFIXES = frozenset({
    ".ass", ".csv", ".docx", ".epub", ".fb2", ".htm", ".html", ".json", ".jsonl", ".markdown",
    ".md", ".mht", ".mhtml", ".mqxliff", ".mxliff", ".ndjson", ".ods", ".odt", ".pdf", ".pharaoh",
    ".sdlxliff", ".srt", ".ssa", ".tab", ".tmx", ".tsv", ".txt", ".vtt", ".xhtml", ".xlf", ".xliff",
    ".xls", ".xlsm", ".xlsx", ".xml", ".zip",
})  # fmt: skip


def stem(file: File) -> str:
    """Returns the name without known extensions. Other dots stay."""
    name = file.name
    while name.suffix.lower() in SUFFIXES:
        name = name.with_suffix("")
    # Bytes that the system could not decode arrive as surrogates.
    shown = name.name.encode(errors="surrogateescape").decode(errors="replace")
    return unicodedata.normalize("NFC", shown)


def split_language(file: File) -> tuple[str, str | None]:
    """idiot.ru.txt, ru_idiot.txt and ru/idiot.txt all give ("idiot", "ru")."""
    name = stem(file)
    return next(_tagged_ends(name), (name, language_named(file.path.parent.name)))


def suggested_languages(files: tuple[File, File]) -> tuple[str | None, str | None]:
    """Guesses two files' languages. Folder names count only if both name a language."""
    first, second = (split_language(file)[1] for file in files)
    if first and second and first != second:
        return first, second
    first, second = (next(_tagged_ends(stem(file)), (None, None))[1] for file in files)
    return first, second


def language_pair(file: File) -> tuple[str, str] | None:
    """Returns the languages in a name such as news.ru-zh.tsv."""
    for rest, second in _tagged_ends(stem(file), leading=False):
        for _, first in _tagged_ends(rest, leading=False):
            return first, second
    return None


def is_from_opus(file: File) -> bool:
    """Whether it is named like Tatoeba.ru-zh.ru, which means a sentence a line."""
    found = re.fullmatch(r".+\.(\w+)-(\w+)\.(\1|\2)", file.name.name)
    return found is not None and language_named(found[3]) is not None


def title(file: File, langs: Langs) -> str:
    name = stem(file)
    languages = {primary(tag) for tag in langs}
    for _ in range(3):  # OPUS names both languages and then one again
        rests = (rest for rest, tag in _tagged_ends(name) if primary(tag) in languages)
        name = next(rests, name)
    # idiot/ru.txt is named by its folder.
    path = file.path.absolute() if isinstance(file.path, Path) else file.path
    folder = "" if language_pair(file) else path.parent.name
    return name or folder or stem(file)


def _tagged_ends(name: str, *, leading: bool = True) -> Iterator[tuple[str, str]]:
    """Yields (rest, tag) for each language named at an end of the name, longest first."""
    cuts = [found.start() for found in _SEPARATOR.finditer(name)]
    splits = [(name[: max(cut, 0)], name[max(cut, 0) :]) for cut in (-1, *cuts)]
    if leading:
        splits += [(name[cut:], name[:cut]) for cut in reversed(cuts) if name[cut] != " "]
    for rest, end in splits:
        # After a bare space comes a word of the title: "Let it be", "Learn Russian".
        if not re.match(r" \w", end) and (tag := language_named(end.strip(_SEPARATORS))):
            yield rest.strip(" ._-"), tag
