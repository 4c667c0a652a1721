"""Reads a manifest: a table that lists documents' files and metadata."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Langs, Metadata
from diglot_core.readers.files import File
from diglot_core.readers.tags import ALSO_HEADINGS, language_named, normal_tag, short_tag, side_tags
from diglot_core.readers.units import Label, Unit
from indexer.readers import names
from indexer.readers.formats.headers import field_of
from indexer.readers.formats.tables import Table
from indexer.sources import Skipped

_YES = {"yes", "y", "true", "1", "x", "+", "да", "是"}
_FILE_NAME = re.compile(r"[^\n]*\S\.[\w-]{2,8}")


class ManifestEntry(NamedTuple):
    place: str
    files: list[File]
    langs: Langs | None
    """The files' languages, if their columns are headed with languages."""
    metadata: Metadata
    """Empty where the manifest says nothing."""
    paired: bool


def file_columns(table: Table) -> list[Label]:
    """Returns the columns that name files. There are none unless the table is a manifest."""
    rows = [dict(unit.texts) for unit in islice(table.units(), 50) if isinstance(unit, Unit)]
    files, texts = [], []
    for label in table.labels if table.header else ():
        cells = [cell for row in rows if (cell := row.get(label, "").strip())]
        is_side = bool(label.tag or label.is_side)
        names_files = field_of(label.name) == "file" or label.name.endswith(("file", "path"))
        if cells and (names_files or (is_side and all(map(_is_file_name, cells)))):
            files.append(label)
        elif is_side and label.name not in ALSO_HEADINGS and not all(map(language_named, cells)):
            texts.append(label)
    # A table of pairs may also say which file each came from.
    return [] if len(texts) > 1 else files


def entries(table: Table) -> Iterator[ManifestEntry]:
    columns = file_columns(table)
    for unit in table.units():
        if not isinstance(unit, Unit):
            continue
        cells = {label: text.strip() for label, text in unit.texts if text.strip()}
        named = [label for label in columns if label in cells]
        if unit.problem or len(named) not in (1, 2):
            problem = (
                Skipped(unit.place, unit.problem).cause
                if unit.problem
                else InputError("it names %(number)s files", number=len(named))
            )
            raise InputError(
                "%(place)s: %(cause)s. Name one file of pairs, or two texts.",
                place=unit.place,
                cause=problem,
            )
        fields = {field_of(la.name): text for la, text in cells.items() if la not in columns}
        tags = [label.tag for label in named if label.tag]
        yield ManifestEntry(
            unit.place,
            [table.file.beside(cells[label].replace("\\", "/")) for label in named],
            side_tags(*tags) if len(set(tags)) == 2 else None,
            _metadata(unit.place, fields),
            fields.get("paired", "").casefold() in _YES,
        )


def _is_file_name(cell: str) -> bool:
    if not _FILE_NAME.fullmatch(cell):
        return False
    suffix = PurePath(cell.removesuffix(".gz")).suffix.lower()
    return suffix in names.SUFFIXES or language_named(suffix[1:]) is not None


def _metadata(place: str, fields: dict[str | None, str]) -> Metadata:
    year, original = fields.get("year"), fields.get("original")
    if year and not re.fullmatch(r"-?\d{1,4}", year):
        raise InputError(
            "%(place)s: the year is %(year)s. Give one year, such as 1869.",
            place=place,
            year=repr(year),
        )
    tag = original and (language_named(original, in_any_language=True) or normal_tag(original))
    if original and not tag:
        raise InputError(
            "%(place)s: %(original)s is not a language. Give a code, such as ru.",
            place=place,
            original=repr(original),
        )
    return Metadata(
        fields.get("title", ""),
        fields.get("author", ""),
        fields.get("translator", ""),
        int(year) if year else None,
        fields.get("genre", ""),
        short_tag(tag or ""),
    )
