"""Formats: how many of a plain text's pairs each gives, and how fast it is read.

    python benchmarks/formats.py RUSSIAN CHINESE FOLDER [--time]

It makes each kind of file in FOLDER, with LibreOffice and Chromium, unless it is there already.
With --time it reads them and pairs nothing, so it suits a long book.
"""

import argparse
import csv
import html
import os
import re
import shutil
import subprocess
import textwrap
import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random

import pysubs2

from diglot_core.languages import languages
from diglot_core.model.layout import without_spaces
from diglot_core.model.pairs import SIDES
from indexer.encoder.encoder import Encoder
from indexer.pipeline.reading import read as split
from indexer.readers import read
from indexer.sentences import Bead, TextKind, pair_sentences
from indexer.sentences.layout import paragraphs
from indexer.sources import PairSource, TextSource
from indexer.words.aligner import WordAligner

LANGS = "ru", "zh"
BOTH = "docx", "odt", "pdf", "chromium.pdf", "html", "md", "srt", "vtt", "ass"
ONE = "turns.txt", "turns.docx", "table.docx", "table.odt", "table.html", "table.csv", "both.srt"
MENU = "".join(f'<li><a href="/{n}">Раздел библиотеки {n}</a></li>' for n in range(12))
PAGE = """<!DOCTYPE html><html><head><meta charset="utf-8"><title>Библиотека</title></head><body>
<header><a href="/">Библиотека</a><ul class="menu">{menu}</ul></header>
<div class="content">{body}</div><div class="sidebar"><h3>Читайте также</h3><ul>{menu}</ul></div>
<footer><p>© Библиотека. Все права защищены.</p></footer></body></html>"""
PRINT = """<!DOCTYPE html><html><head><meta charset="utf-8"><title>Библиотека</title><style>
p {{ margin: 0; text-indent: 2em }}</style></head><body>{body}</body></html>"""


def beads_of(paths: Sequence[Path], encoder: Encoder) -> list[Bead]:
    (source,) = read(paths, corpus_langs=LANGS)
    assert isinstance(source, TextSource)
    content = split(source).content
    assert isinstance(content, tuple)
    return list(pair_sentences(*content, languages(LANGS), encoder))


def pairs_in(beads: Sequence[Bead]) -> Counter[tuple[str, ...]]:
    texts = (tuple("".join(side.text.split()) for side in bead.sides) for bead in beads)
    return Counter(filter(all, texts))


def unwrapped(paths: Sequence[Path], folder: Path) -> list[Path]:
    """Writes the plain texts that the others are compared with: paragraphs, without notes."""
    for path, language in zip(paths, languages(LANGS), strict=True):
        found = paragraphs(path.read_text("utf-8"), language)
        text = "\n\n".join(each.text for each in found if each.kind != TextKind.NOTE)
        (folder / f"{language.tag}.txt").write_text(text, "utf-8")
    return [folder / f"{tag}.txt" for tag in LANGS]


def paragraph_rows(folder: Path, beads: Sequence[Bead]) -> list[list[list[str]]]:
    """Returns rows of two cells, each of the paragraphs that translate the other's."""
    texts = [(folder / f"{tag}.txt").read_text("utf-8").split("\n\n") for tag in LANGS]
    starts = [list(accumulate((len(without_spaces(p)) for p in own), initial=0)) for own in texts]
    at, cuts = [0, 0], [(0, 0)]
    for bead in beads:
        at = [
            own + len(without_spaces(side.text)) for own, side in zip(at, bead.sides, strict=True)
        ]
        left, right = map(bisect_left, starts, at)
        if at == [starts[0][left], starts[1][right]] and bead.left and bead.right:
            cuts.append((left, right))
    cuts.append((len(texts[0]), len(texts[1])))
    return [[texts[s][a[s] : b[s]] for s in SIDES] for a, b in pairwise(dict.fromkeys(cuts))]


def cues(beads: Sequence[Bead], side: int) -> Iterator[pysubs2.SSAEvent]:
    """Each side is cut at its own width. The Chinese has another frame rate and offset."""
    at, random, (rate, offset) = 0.0, Random(side), ((1, 0), (23.976 / 25, 7300))[side]
    for bead in beads:
        length, text = 600 + 60 * len(bead.sides[0].text), bead.sides[side].text
        lines = (
            re.findall(r".{1,16}[，。！？”…]*", text)
            if side
            else textwrap.wrap(text, 40, break_on_hyphens=False)
        )
        pieces = ["\\N".join(lines[n : n + 2]) for n in range(0, len(lines), 2)]
        for n, piece in enumerate(pieces):
            ends = (
                at + length * k / len(pieces) + random.uniform(-150, 150) + 200
                for k in (n, n + 0.95)
            )
            start, end = (round(offset + rate * each) for each in ends)
            yield pysubs2.SSAEvent(start, end, text=piece if n % 5 else f"{{\\i1}}{piece}{{\\i0}}")
        at += length + 400


def make(folder: Path, beads: Sequence[Bead]) -> None:
    def write(name: str, text: str) -> Path:
        (folder / name).write_text(text, "utf-8")
        return folder / name

    def tagged(texts: Sequence[str]) -> str:
        return "".join(f"<p>{html.escape(text)}</p>\n" for text in texts)

    def convert(source: Path, *targets: str) -> None:
        for target in targets:
            office = "soffice", "--headless", "--infilter=HTML (StarWriter)", "--convert-to", target
            subprocess.run([*office, "--outdir", folder, source], check=True, capture_output=True)

    rows = paragraph_rows(folder, beads)
    for side, tag in enumerate(LANGS):
        texts = [text for row in rows for text in row[side]]
        write(f"{tag}.md", "\n\n".join(re.sub(r"([-*_\[<#.])", r"\\\1", text) for text in texts))
        write(f"{tag}.html", PAGE.format(menu=MENU, body=tagged(texts)))
        page = write(f"{tag}.htm", PRINT.format(body=tagged(texts)))
        convert(page, "docx", "odt", "pdf")
        browser = [
            shutil.which("chromium") or "chrome",
            "--headless",
            "--disable-background-networking",
        ]
        browser += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        printed = f"--print-to-pdf={folder / tag}.chromium.pdf"
        subprocess.run([*browser, printed, page], check=True, capture_output=True)
        subtitles = pysubs2.SSAFile()
        subtitles.extend(cues(beads, side))
        for suffix in "srt", "vtt", "ass":
            subtitles.save(str(folder / f"{tag}.{suffix}"))
    both = pysubs2.SSAFile()
    for n, bead in enumerate(beads):
        text = "\\N".join(side.text for side in bead.sides[::-1] if side.text)
        both.append(pysubs2.SSAEvent(4000 * n, 4000 * n + 3500, text=text))
    both.save(str(folder / "both.srt"))
    turns = [text for row in rows for cell in row for text in cell]
    write("turns.txt", "\n".join(turns))
    convert(write("turns.htm", PRINT.format(body=tagged(turns))), "docx")
    cells = ("".join(f"<td>{tagged(cell)}</td>" for cell in row) for row in rows)
    table = "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"
    write("table.html", PAGE.format(menu=MENU, body=table))
    convert(write("table.htm", PRINT.format(body=table)), "docx", "odt")
    with (folder / "table.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(map("\n".join, row) for row in rows)


def files(folder: Path) -> dict[str, list[Path]]:
    two = {f"two files, {name}": [folder / f"{tag}.{name}" for tag in LANGS] for name in BOTH}
    return two | {name: [folder / name] for name in ONE}


def time_readers(folder: Path) -> None:
    for name, paths in files(folder).items():
        started = time.process_time()
        for source in read(paths):
            if isinstance(source, PairSource | TextSource):
                size = split(source).size
        megabytes = sum(path.stat().st_size for path in paths) / 1e6
        print(f"{name:24} {megabytes:5.1f} MB {time.process_time() - started:5.1f} s {size}")


def compare(folder: Path, plain: Sequence[Bead], encoder: Encoder) -> None:
    wanted = pairs_in(plain)
    print(f"{wanted.total()} pairs from the plain text")
    for name, paths in files(folder).items():
        found = pairs_in(beads_of(paths, encoder))
        same = (wanted & found).total() / wanted.total()
        print(f"{name:24} {found.total():5} pairs, {same:6.1%} of the plain text's")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs=2)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--time", action="store_true")
    arguments = parser.parse_args()
    folder, is_made = arguments.folder.absolute(), (arguments.folder / "table.csv").exists()
    if not (is_made and arguments.time):
        encoder = WordAligner.load().encoder
        folder.mkdir(exist_ok=True)
        plain = beads_of(unwrapped(arguments.texts, folder), encoder)
        if not is_made:
            make(folder, plain)
    if arguments.time:
        time_readers(folder)
    else:
        compare(folder, plain, encoder)


if __name__ == "__main__":
    main()
