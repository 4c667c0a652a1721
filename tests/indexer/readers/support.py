"""Writes files and reads them back."""

import zipfile
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import pysubs2

from diglot_core.readers.files import on_disk
from indexer.readers import read
from indexer.readers.texts import read_book
from indexer.sources import InputRow, PairSource, Skipped, TextSource

PAIRS = [
    ("Где мои ключи?", "我的钥匙在哪儿？"),
    ("Да, он открыл окно.", "是的，他打开了窗户。"),
    ("Мы любим море.", "我们爱大海。"),
]
RUSSIAN = "".join(f"{russian}\n" for russian, _ in PAIRS)
CHINESE = "".join(f"{chinese}\n" for _, chinese in PAIRS)
ROWS = "".join(f"{russian}\t{chinese}\n" for russian, chinese in PAIRS)
TSV = f"ru\tzh\n{ROWS}"
GERMAN_FRENCH = [
    ("Das Haus steht am Ufer des Flusses.", "La maison se trouve au bord de la rivière."),
    ("Wir haben gestern einen langen Brief geschrieben.", "Nous avons écrit une lettre hier."),
    ("Der Berg ist im Winter sehr gefährlich.", "La montagne est très dangereuse en hiver."),
    ("Meine Schwester wohnt in einer kleinen Stadt.", "Ma sœur habite dans une petite ville."),
]


def table(cells: Iterable[Sequence[str]]) -> str:
    return "".join("\t".join(row) + "\n" for row in cells)


def srt(texts: Iterable[str], times: Iterable[tuple[float, float]] = ()) -> str:
    """Without times, a cue starts every four seconds."""
    subtitles = pysubs2.SSAFile()
    for text, (start, end) in zip(
        texts, times or ((4 * n, 4 * n + 3) for n in count()), strict=False
    ):
        subtitles.append(
            pysubs2.SSAEvent(round(1000 * start), round(1000 * end), text=text.replace("\n", "\\N"))
        )
    return subtitles.to_string("srt")


def write(path: Path, content: str | bytes, encoding: str = "utf-8") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def write_zip(path: Path, members: Mapping[str, str | bytes]) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def pair_source(*paths: Path, **options: Any) -> PairSource:
    (source,) = read(paths, **options)
    assert isinstance(source, PairSource)
    return source


def text_source(*paths: Path, **options: Any) -> TextSource:
    (source,) = read(paths, **options)
    assert isinstance(source, TextSource)
    return source


def rows(*paths: Path, **options: Any) -> list[InputRow]:
    return [row for row in pair_source(*paths, **options).rows() if isinstance(row, InputRow)]


def pairs(*paths: Path, **options: Any) -> list[tuple[str, str]]:
    return [row.texts for row in rows(*paths, **options)]


def skipped(*paths: Path, **options: Any) -> list[tuple[str, str]]:
    """The last part of each place, such as "line 2", and the reason."""
    return [
        (row.place.rpartition(", ")[2], row.reason)
        for row in pair_source(*paths, **options).rows()
        if isinstance(row, Skipped)
    ]


def read_text(path: Path, encoding: str | None = None) -> str:
    return read_book(on_disk(path, encoding)).text
