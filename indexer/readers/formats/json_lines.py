"""Reads JSON Lines, and JSON files that hold one list of records."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from diglot_core.model.errors import InputError
from diglot_core.readers.decoding import lines, whole_text
from diglot_core.readers.files import File, NotDocumentError
from diglot_core.readers.tags import normal_tag
from diglot_core.readers.units import Label, Unit
from indexer.readers.formats.headers import field_of, label_of

_LIST_OF_RECORDS = re.compile(r"\s*\[\s*[\[{]")
_label = lru_cache(1024)(label_of)


def json_units(file: File) -> Iterator[Unit]:
    start = list(islice(filter(str.strip, lines(file)), 2))
    is_one_value = _LIST_OF_RECORDS.match("".join(start)) or (
        file.suffix == ".json" and start and not _is_record(start[0])
    )
    return _listed_units(file) if is_one_value else _line_units(file)


def _line_units(file: File) -> Iterator[Unit]:
    for number, line in enumerate(lines(file), 1):
        if not line.strip():
            continue
        try:
            yield _unit(file.line(number), json.loads(line.rstrip(", \r\n"), strict=False))
        except (ValueError, RecursionError):
            if line.lstrip().startswith("{") and not line.endswith(("\n", "\r")):
                raise InputError(
                    "%(place)s: the file is cut off. Copy or export it again.",
                    place=file.line(number),
                ) from None
            yield Unit(file.line(number), (), problem="the line is not valid JSON")


def _listed_units(file: File) -> Iterator[Unit]:
    try:
        records = json.loads(whole_text(file), strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(
            "%(place)s: the JSON is cut off or damaged (%(cause)s). Export it again.",
            place=file.line(getattr(error, "lineno", 1)),
            cause=error,
        ) from None
    if not isinstance(records, list):
        raise NotDocumentError(str(file), "it is not a list of pairs. Give one object a pair.")
    for number, record in enumerate(records, 1):
        yield _unit(f"{file}, record {number}", record)


def _is_record(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _unit(place: str, record: object) -> Unit:
    if isinstance(record, list):
        record = {f"item {number}": value for number, value in enumerate(record)}
    if not isinstance(record, dict):
        return Unit(place, (), problem="it is not a JSON object")
    if isinstance(record.get("translation"), dict):  # as Hugging Face data sets have it
        record = record | record["translation"]
    texts, links = [], ""
    for key, value in record.items():
        if field_of(key) == "links":
            links = _links(value)
        elif isinstance(value, str) and not key.endswith("lang"):
            texts.append((_field_label(key, record.get(f"{key}_lang")), value))
    if not texts and record:
        return Unit(place, (), problem="it has no text fields")
    return Unit(place, texts, links)


def _field_label(key: str, language: object) -> Label:
    tag = normal_tag(language) if isinstance(language, str) else None
    return Label(tag, tag) if tag else _label(key)


def _links(value: object) -> str:
    """Normalises links given as "0-0 1-2", ["0-0", "1-2"] or [[0, 0], [1, 2]]."""
    links = value if isinstance(value, list) else [value or ""]
    return " ".join("-".join(map(str, x)) if isinstance(x, list) else str(x) for x in links)
