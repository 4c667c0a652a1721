import csv
import io
import json
import re
from collections.abc import Iterable
from itertools import islice, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree

from diglot_core.exports import FORMATS
from diglot_core.model.pairs import Document, Link, Metadata, Pair, Side, Token
from indexer.sources import GoldLinks, InputRow
from tests.indexer.readers.support import rows, write

LANGS = "ru", "zh"
DOCUMENT = Document("d1", Metadata('Глава\x0c "1" & <2>', year=1869), "model", 1, 0)
SEEDED = settings(derandomize=True, deadline=None, max_examples=150, database=None)
AWKWARD = [*"\"'\t\r\n ,;=+-@<>&\\\x0c\x1f\x85\u2028\uffff", "|||", "]]>", "𠮷"]


def texts(word: str) -> st.SearchStrategy[str]:
    characters = st.characters(exclude_categories=["Cs", "L", "Cc"], exclude_characters="\ufeff")
    noise = st.lists(st.sampled_from(AWKWARD) | characters, max_size=5).map("".join)
    return st.builds(lambda *parts: word.join(parts).strip(), noise, noise, noise)


TEXTS = st.lists(st.tuples(texts("море"), texts("大海")), min_size=1, max_size=4)


def side(text: str) -> Side:
    return Side(text, tuple(Token(*m.span(), m[0], "X") for m in re.finditer(r"\S+", text)))


def pair(left: str, right: str, *links: Link) -> Pair:
    return Pair((side(left), side(right)), links)


def export(name: str, pairs: Iterable[Pair]) -> str:
    return "".join(FORMATS[name](LANGS, ((DOCUMENT, each) for each in pairs)))


def read_back(name: str, pairs: Iterable[Pair]) -> list[InputRow]:
    with TemporaryDirectory() as folder:
        return rows(write(Path(folder, f"corpus.{name}"), export(name, pairs)))


@pytest.mark.parametrize("name", ["tmx", "jsonl", "tsv"])
@SEEDED
@given(TEXTS)
@example([("=1+1 море", "'=海"), ('"Море"', '"海"'), ("Он открыл\r\nокно.", "窗\r\n户")])
def test_texts_come_back_the_same(name: str, expected: list[tuple[str, str]]) -> None:
    found = [row.texts for row in read_back(name, (pair(*each) for each in expected))]
    for given_texts, found_texts in zip(expected, found, strict=True):
        loses_tabs = name == "tsv" and re.search("[\r\n]", "".join(given_texts))
        tab = " " if loses_tabs else "\t"
        assert found_texts == tuple(text.replace("\t", tab) for text in given_texts)


@SEEDED
@given(TEXTS)
def test_tokens_and_links_come_back_the_same(expected: list[tuple[str, str]]) -> None:
    lasts = [(len(left.split()) - 1, len(right.split()) - 1) for left, right in expected]
    pairs = [pair(*each, Link(*last, 1.0, 1.0)) for each, last in zip(expected, lasts, strict=True)]
    for row, each, last in zip(read_back("pharaoh", pairs), expected, lasts, strict=True):
        assert row.texts[1].split() == each[1].split()
        assert row.texts[0].split() == each[0].split()
        assert row.gold == GoldLinks(frozenset({last}), frozenset())


def test_pharaoh_marks_tiers_and_keeps_a_broken_word_whole() -> None:
    broken = Side("窗\r\n户", (Token(0, 4, "窗户", "NOUN"),))
    linked = Pair((side("это окно"), broken), (Link(1, 0, 1.0, 1.0), Link(0, 0, 0.5, 0.1)))
    assert export("pharaoh", [linked]) == "это окно ||| 窗户 ||| 0p0 1-0\n"


@SEEDED
@given(st.text(st.characters(), min_size=1))
@example("Глава\x0c 2 & <конец>")
def test_tmx_is_always_well_formed(text: str) -> None:
    root = etree.fromstring(export("tmx", [pair(text, text)]).encode())
    assert len(root.findall("body/tu/tuv/seg")) == 2


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@a", '="a"'])
def test_a_formula_stays_text(text: str) -> None:
    pairs = [pair(text, text), pair("Море", "海")]
    table = list(csv.reader(io.StringIO(export("tsv", pairs)), delimiter="\t"))
    assert table[1][:2] == [f"'{text}", f"'{text}"]
    assert read_back("tsv", pairs)[0].texts == (text, text)


def test_json_lines_mark_code_points() -> None:
    tea = Link(1, 0, 1.0, 1.0, parts=(None, (4, 5)))
    record = json.loads(export("jsonl", [pair("любит чай", "𠮷田爱喝茶。", tea)]))
    assert record["document"] == {"id": "d1", "title": DOCUMENT.metadata.title, "year": 1869}
    assert record["word_links"] == [{"ru": [6, 9], "zh": [4, 5], "tier": "sure", "probability": 1}]


@pytest.mark.parametrize("name", FORMATS)
def test_writers_stream_and_leave_out_lone_sentences(name: str) -> None:
    assert export(name, [pair("Да", "")]) == export(name, [])
    endless = FORMATS[name](LANGS, repeat((DOCUMENT, pair("Да", "是"))))
    assert "Да" in "".join(islice(endless, 3))
