"""A damaged embedded index never gives a wrong answer, and is rebuilt."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from diglot import Diglot
from diglot_core.corpus import Corpus
from diglot_core.editing.pairs import PairEditor
from diglot_core.index.engines import embedded_files
from diglot_core.model.errors import UnavailableError
from diglot_core.model.settings import Settings
from tests.deployment.processes import eventually, finish, portal, start
from tests.editors import linked, stored_pairs
from tests.support import search
from tests.synthetic import publish, random_pairs

SEGMENT = [
    f"*/*.{suffix}" for suffix in ("del", "fast", "fieldnorm", "idx", "pos", "store", "term")
]
FILES = ["current", "*/meta.json", "*/meta.crc", "*/.managed.json", "*/.tantivy-*.lock", *SEGMENT]


def zero_the_middle(path):
    size = path.stat().st_size
    with path.open("r+b") as file:
        file.seek(size // 4)
        file.write(bytes(size // 2))


def make_a_folder(path):
    path.unlink()
    path.mkdir()


HARMS = {
    "zeroed": zero_the_middle,
    "cut": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "emptied": lambda path: path.write_bytes(b""),
    "junk": lambda path: path.write_bytes(b"\xff\x00junk\nv4 x\n" * 9),
    "deleted": Path.unlink,
    "a folder": make_a_folder,
}


def answers(corpus):
    return [search(corpus, q, limit=50) for q in ("дом", "茶", "в доме", "ключ*")]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("sound")))
    publish(corpus, random_pairs(3, 60))
    corpus.index.catch_up()
    PairEditor(corpus, "editor").hide(stored_pairs(corpus)[0].id, True)
    corpus.index.catch_up()
    expected = answers(corpus)
    corpus.store.database.close()
    return corpus.settings.folder, expected


@pytest.fixture
def folder(sound, tmp_path):
    return shutil.copytree(sound[0], tmp_path / "corpus")


def harm_files(folder, pattern, harm):
    paths = list((folder / "index").glob(pattern))
    assert paths
    for path in paths:
        harm(path)


def indexes(folder):
    return [path.name for path in (folder / "index").iterdir() if path.name != "current"]


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("pattern", FILES)
def test_any_harm_to_any_file_is_mended(sound, folder, pattern, harm, capfd):
    running = Corpus(Settings(folder))
    assert answers(running) == sound[1]
    harm_files(folder, pattern, HARMS[harm])
    running.index.catch_up(wait=False)
    assert answers(running) == sound[1]
    publish(running, [linked("Слон.", "象。", (0, 0))], "more")
    assert Diglot(folder).search("слон").total == 1
    assert len(indexes(folder)) == 1
    assert "panicked" not in capfd.readouterr().err


@pytest.mark.parametrize("pattern", ["*/meta.json", *SEGMENT])
def test_an_open_index_is_not_searched_once_it_is_damaged(folder, pattern):
    corpus = Corpus(Settings(folder))
    search(corpus, "дом")
    harm_files(folder, pattern, zero_the_middle)
    corpus.engine._next_check = 0  # as a moment later
    with pytest.raises(UnavailableError, match=r"damaged .*checksum.*diglot reindex"):
        search(corpus, "дом")


def test_a_list_of_segments_that_is_wrong_but_well_formed_is_noticed(sound, folder):
    (meta,) = (folder / "index").glob("*/meta.json")
    meta.write_text(meta.read_text().replace('"max_doc": ', '"max_doc": 1'))
    corpus = Corpus(Settings(folder))
    assert corpus.engine.is_damaged()
    corpus.index.catch_up()
    assert answers(corpus) == sound[1]


@pytest.mark.parametrize(
    "text", ["{}\n", "{}\nv4", "{}\nv4 x y", f"{{}}\nv4 {'9' * 30} y", "..\nv4"]
)
def test_a_pointer_that_is_half_right_is_replaced(sound, folder, text):
    (folder / "index/current").write_text(text.format(*indexes(folder)))
    assert Diglot(folder).search("дом", limit=50) == sound[1][0]


def test_an_index_with_no_checksum_of_its_list_is_kept(folder):
    """As release 0.2.1 wrote it."""
    before = indexes(folder)
    harm_files(folder, "*/meta.crc", Path.unlink)
    Diglot(folder).search("дом")
    assert indexes(folder) == before


def test_a_panic_is_a_message_and_brings_a_rebuild(sound, folder, monkeypatch):
    """A failing disk changes what a file holds after it was checked, and not its date."""
    harm_files(folder, "*/*.idx", zero_the_middle)
    corpus = Corpus(Settings(folder))
    with monkeypatch.context() as unnoticed:
        unnoticed.setattr(embedded_files, "_has_its_checksum", lambda _: True)
        assert not corpus.engine.is_damaged()
    with pytest.raises(UnavailableError, match="damaged") as raised:
        answers(corpus)
    assert type(raised.value.__cause__.__cause__).__name__ == "PanicException"
    corpus.index.catch_up()
    assert answers(corpus) == sound[1]


@pytest.mark.parametrize("harm", HARMS)
def test_reindex_works_when_every_file_is_harmed(sound, folder, harm):
    for pattern in FILES:
        harm_files(folder, pattern, HARMS[harm])
    diglot = Diglot(folder)
    diglot.reindex()
    assert answers(diglot.corpus) == sound[1]
    assert len(indexes(folder)) == 1


def test_reindex_replaces_a_file_that_stands_where_the_index_goes(sound, folder):
    shutil.rmtree(folder / "index")
    (folder / "index").write_text("junk")
    assert "Indexed" in finish(start(Settings(folder), "reindex"))
    assert answers(Corpus(Settings(folder))) == sound[1]


def test_a_writer_at_work_is_not_taken_for_damage(folder):
    reader, writer = Corpus(Settings(folder)), Corpus(Settings(folder))
    before = indexes(folder)

    def write():
        for number in range(30):  # enough for segments to be merged and deleted
            publish(writer, [linked(f"Слон {number}.", "象。", (0, 0))], f"more {number}")
            writer.index.catch_up()

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        while not writing.done():
            assert not reader.engine.is_damaged()
        writing.result()
    assert (search(reader, "слон").total, indexes(folder)) == (30, before)


def test_a_running_portal_mends_its_index(sound, folder):
    total = sound[1][0].total
    with portal(Settings(folder)) as visitor:
        for pattern, harm in ("*/*.idx", "zeroed"), ("*/*.term", "emptied"), ("current", "junk"):
            assert visitor.total("дом") == total
            before = indexes(folder)
            harm_files(folder, pattern, HARMS[harm])
            eventually(lambda before=before: before[0] not in indexes(folder))
        # With a corrupt pointer, the old index is deleted before the new one is ready.
        eventually(lambda: visitor.total("дом") == total)
        assert visitor.get("/healthz") == (200, {"status": "ok"})
    assert "Traceback" not in visitor.output
