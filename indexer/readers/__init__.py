"""Files in, sources out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import charset_normalizer

from corpus.errors import InputError
from corpus.types import Langs, Metadata
from indexer.sources import PairSource, Row, Skipped, Source, TextSource


def parse_langs(option: str) -> Langs:
    tags = [tag.strip().lower() for tag in option.split(",")]
    if len(tags) != 2:
        raise InputError("--langs takes two language codes, such as ru,zh.")
    first, second = (tag if "-x-" in tag else tag.split("-")[0] for tag in tags)
    return first, second


def read_text(path: Path, encoding: str | None = None) -> str:
    data = path.read_bytes()
    text = data.decode(encoding) if encoding else str(charset_normalizer.from_bytes(data).best())
    return text.replace("\r\n", "\n")


def read(
    paths: Sequence[Path],
    *,
    langs: Langs | None = None,
    corpus_langs: Langs | None = None,
    encoding: str | None = None,
    paired: bool = False,
    links: Path | None = None,
) -> Iterator[Source | Skipped]:
    texts = [read_text(path, encoding) for path in paths]
    metadata = Metadata(paths[0].name.split(".")[0])
    pair = langs or corpus_langs or ("ru", "zh")
    if len(texts) == 2:
        yield TextSource(metadata, pair, (texts[0], texts[1]))
        return

    def rows() -> Iterator[Row | Skipped]:
        header, *lines = (line.split("\t") for line in texts[0].rstrip("\n").split("\n"))
        left, right = (header.index(tag) for tag in pair)
        for number, cells in enumerate(lines, 2):
            place = f"{paths[0].name}, line {number}"
            sides = cells[left].strip(), cells[right].strip()
            yield Row(sides, place) if all(sides) else Skipped(place, "one side is empty")

    yield PairSource(metadata, pair, rows)
