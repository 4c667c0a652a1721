"""Folders, archives and manifests."""

from collections.abc import Callable, Mapping
from pathlib import Path

import pytest

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Metadata
from diglot_core.readers import limits
from indexer.readers import read
from indexer.sources import PairSource, Skipped, TextSource
from tests.indexer.readers.support import (
    CHINESE,
    PAIRS,
    RUSSIAN,
    TSV,
    pair_source,
    pairs,
    text_source,
    write,
    write_zip,
)

Pack = Callable[[Mapping[str, str | bytes]], Path]


@pytest.fixture(params=["folder", "zip"])
def pack(request: pytest.FixtureRequest, tmp_path: Path) -> Pack:
    def write_all(members: Mapping[str, str | bytes]) -> Path:
        if request.param == "zip":
            return write_zip(tmp_path / "all.zip", members)
        for name, content in members.items():
            write(tmp_path / "all" / name, content)
        return tmp_path / "all"

    return write_all


def test_documents_are_found_and_other_files_are_reported(pack: Pack) -> None:
    path = pack({
        "a.tsv": TSV,
        "b.tsv": "zh\tru\n是\tДа\n",
        "books/sea.ru.txt": RUSSIAN,
        "books/sea.zh.txt": CHINESE,
        "books/sea.en.txt": "The sea.",
        "ru/keys.txt": RUSSIAN,
        "zh/keys.txt": CHINESE,
        "cover.png": b"\x89PNG",
        "empty.tsv": "",
        ".DS_Store": b"\0",
        "__MACOSX/a.tsv": b"\0",
    })  # fmt: skip
    with pytest.raises(InputError, match="versions in en, ru, zh"):
        list(read([path]))
    found = list(read([path], langs=("ru", "zh")))
    sources = [source for source in found if not isinstance(source, Skipped)]
    assert [(type(source), source.metadata.title, source.langs) for source in sources] == [
        (PairSource, "a", ("ru", "zh")),
        (PairSource, "b", ("ru", "zh")),
        (TextSource, "sea", ("ru", "zh")),
        (TextSource, "keys", ("ru", "zh")),
    ]
    others = [Path(file.place).name for file in found if isinstance(file, Skipped)]
    assert others == ["sea.en.txt", "cover.png", "empty.tsv"]


def test_two_texts_by_themselves_are_a_couple(pack: Pack) -> None:
    assert text_source(pack({"a.txt": RUSSIAN, "b.txt": CHINESE})).texts == (RUSSIAN, CHINESE)


def test_a_download_from_opus(pack: Pack) -> None:
    path = pack({
        "Talks.ru-zh_cn.ru": RUSSIAN,
        "Talks.ru-zh_cn.zh_cn": CHINESE,
        "Talks.ru-zh_cn.xml": '<?xml version="1.0"?><cesAlign/>',
        "Talks.ru-zh_cn.ids": "ru/1.xml\tzh/1.xml\n",
        "README": "Corpus Name:\tTalks\n",
    })  # fmt: skip
    (source,) = (found for found in read([path]) if not isinstance(found, Skipped))
    assert isinstance(source, PairSource)
    assert source.metadata.title == "Talks"
    assert [getattr(row, "texts", None) for row in source.rows()] == PAIRS


def test_no_documents(pack: Pack) -> None:
    with pytest.raises(InputError, match=r"holds no documents\. .*a\.txt: it is one text"):
        list(read([pack({"a.txt": RUSSIAN})]))


def test_a_damaged_document_is_an_error(pack: Pack) -> None:
    with pytest.raises(InputError, match=r"b\.tmx, line 1"):
        list(read([pack({"a.tsv": TSV, "b.tmx": "<tmx><body>"})]))


def test_a_manifest_speaks_for_the_files_that_it_lists(pack: Pack) -> None:
    listing = (
        "File 1;File 2;Title;Author;Translator;Year;Genre;Original language;Paired\n"
        "texts\\1.txt;texts/2.txt;Море;Иванов;李明;1869;роман;Russian;\n"
        "texts/1.txt;texts/2.txt;Строки;;;;;;yes\n"
        "a.tsv;;;;;;;zh-CN;\n"
    )
    path = pack({"a.tsv": TSV, "list.csv": listing, "texts/1.txt": RUSSIAN, "texts/2.txt": CHINESE})
    assert [(type(source), getattr(source, "metadata", None)) for source in read([path])] == [
        (TextSource, Metadata("Море", "Иванов", "李明", 1869, "роман", "ru")),
        (PairSource, Metadata("Строки")),
        (PairSource, Metadata("a", original="zh")),
    ]


def test_a_manifest_s_headings_give_languages(tmp_path: Path) -> None:
    write(tmp_path / "1.txt", "La mer.")
    write(tmp_path / "2.txt", "Das Meer.")
    manifest = write(tmp_path / "books.tsv", "title\tfr\tde\toriginal\nMer\t1.txt\t2.txt\tfr\n")
    source = text_source(manifest, corpus_langs=("de", "fr"))
    assert source.texts == ("Das Meer.", "La mer.")
    assert source.metadata == Metadata("Mer", original="fr")


def test_pairs_with_a_file_column_are_not_a_manifest(tmp_path: Path) -> None:
    for header in "file,ru,zh", "file,original,translation":
        assert pairs(write(tmp_path / "a.csv", f"{header}\n1.txt,Да,是\n")) == [("Да", "是")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b.tsv,1869", r"list\.csv, line 3: .*b\.tsv: there is no such file"),
        ("a.tsv,long ago", r"list\.csv, line 3: the year is 'long ago'"),
        (",1869", r"list\.csv, line 3: it names 0 files"),
    ],
)
def test_a_manifest_is_checked_before_its_first_document(
    tmp_path: Path, row: str, message: str
) -> None:
    write(tmp_path / "a.tsv", TSV)
    with pytest.raises(InputError, match=message):
        next(read([write(tmp_path / "list.csv", f"file,year\na.tsv,\n{row}\n")]))


def test_names_from_a_windows_archive(tmp_path: Path) -> None:
    name = "Русские фразы".encode("cp866")
    path = write_zip(tmp_path / "a.zip", {"x" * len(name) + ".tsv": TSV})
    write(path, path.read_bytes().replace(b"x" * len(name), name))
    assert pair_source(path).metadata.title == "Русские фразы"


def test_nesting_has_a_limit(tmp_path: Path) -> None:
    path = write(tmp_path / "a.tsv", TSV)
    for depth in range(limits.NESTING + 1):
        assert pairs(path) == PAIRS
        path = write_zip(tmp_path / f"{depth}.zip", {path.name: path.read_bytes()})
    for endless in path, write(tmp_path / "list.csv", "file,title\nlist.csv,Круг\n"):
        with pytest.raises(InputError, match="nested more than"):
            pairs(endless)


def test_unpacked_size_has_a_limit(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(limits, "STREAMED_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="limit of 1 MB"):
        pairs(write_zip(tmp_path / "a.zip", {"a.tsv": TSV * 10_000}))
