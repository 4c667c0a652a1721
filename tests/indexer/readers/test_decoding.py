import bz2
import gzip
import lzma
import random
from collections.abc import Callable
from pathlib import Path

import pytest

from diglot_core.model.errors import InputError
from diglot_core.readers import limits
from tests.indexer.readers.support import (
    CHINESE,
    PAIRS,
    RUSSIAN,
    TSV,
    pairs,
    read_text,
    text_source,
    write,
)

TRADITIONAL = "我的鑰匙在哪裡？\n我們學習漢語。\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        ("Мы любим море.", "cp1251"),
        ("Он открыл окно.", "cp866"),
        (CHINESE, "gb18030"),
        ("我们爱大海。", "gb18030"),
        (TRADITIONAL, "big5"),
        ("Die Tür ist schön, und das Meer ist groß.\n", "cp1252"),
        ("Да", "utf-8"),
        pytest.param("Only ASCII at first.\n" * 20_000 + RUSSIAN, "utf-8", id="late Cyrillic"),
        ("№ ℃ \x1b[32m海\x1b[0m ½ ±±±", "utf-8"),
    ],
)
def test_short_texts(tmp_path: Path, text: str, encoding: str) -> None:
    assert read_text(write(tmp_path / "a.txt", text, encoding)) == text


@pytest.mark.parametrize("copies", [1, 5000])
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030"]
)
def test_tables(tmp_path: Path, encoding: str, copies: int) -> None:
    header, rows = TSV.split("\n", 1)
    assert (
        pairs(write(tmp_path / "a.tsv", f"{header}\n{rows * copies}", encoding)) == PAIRS * copies
    )


def test_line_ends_become_line_feeds(tmp_path: Path) -> None:
    assert read_text(write(tmp_path / "a.txt", "Раз\r\nдва\rтри\n")) == "Раз\nдва\nтри\n"


def test_a_named_encoding_yields_to_a_byte_order_mark(tmp_path: Path) -> None:
    russian = write(tmp_path / "a.txt", RUSSIAN, "iso8859-5")
    chinese = write(tmp_path / "b.txt", CHINESE, "utf-8-sig")
    assert text_source(russian, chinese, encoding="iso8859-5").texts == (RUSSIAN, CHINESE)


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_compression(tmp_path: Path, compress: Callable[[bytes], bytes]) -> None:
    assert pairs(write(tmp_path / "a.tsv.gz", compress(TSV.encode()))) == PAIRS


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"", None, "a.txt: it is empty"),
        (b"\xef\xbb\xbf \r\n", None, "a.txt: it is empty"),
        (random.Random(0).randbytes(4000), None, "a.txt: it is binary"),
        (bytes(4000), None, "a.txt: it is binary"),
        (b"%PDF-1.7", None, "a.txt: the PDF is cut off"),
        (RUSSIAN.encode()[:-3], None, "a.txt, line 3: the text is cut off"),
        (RUSSIAN.encode() + b"\xff" + RUSSIAN.encode(), None, "a.txt, line 4: .* --encoding"),
        (
            ("日本語の文章です。" * 9).encode("shift_jis"),
            None,
            "a.txt, line 1: .* --encoding",
        ),
        (RUSSIAN.encode() * 9000 + b"\xff\n", None, "a.txt, line 27001: "),
        (gzip.compress(RUSSIAN.encode())[:-12], None, "a.txt: the archive is cut off"),
        (RUSSIAN.encode("cp1251"), "utf-8", "a.txt, line 1: .* not in utf-8"),
        (b"text", "klingon", "klingon is not an encoding"),
        (b"text", "base64", "base64 is not an encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path: Path, content: bytes, encoding: str | None, message: str) -> None:
    with pytest.raises(InputError, match=message):
        read_text(write(tmp_path / "a.txt", content), encoding)


def test_a_missing_file(tmp_path: Path) -> None:
    with pytest.raises(InputError, match=r"a\.tsv: there is no such file"):
        pairs(tmp_path / "a.tsv")


@pytest.mark.parametrize("limit", ["STREAMED_BYTES", "WHOLE_BYTES", "LINE_CHARACTERS"])
def test_limits(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, limit: str) -> None:
    monkeypatch.setattr(limits, limit, limits.MEGABYTE)
    path = write(tmp_path / "a.txt.gz", gzip.compress("море ".encode() * limits.MEGABYTE))
    with pytest.raises(InputError, match="the limit of"):
        read_text(path)
