"""An upload's way from its files to published documents."""

import io
import random
import zipfile

import pytest
from sqlalchemy import func, select

from diglot_core.corpus import Corpus
from diglot_core.curation import drafts
from diglot_core.curation.details import DetailsEdit
from diglot_core.curation.documents import Curator
from diglot_core.curation.draft_editing import DraftEditor
from diglot_core.curation.uploads import Uploader
from diglot_core.model.errors import ConflictError, InputError
from diglot_core.model.pairs import Metadata
from diglot_core.model.settings import Settings
from diglot_core.model.uploads import CHUNK_BYTES, ReadOptions, UploadedFile, UploadState
from diglot_core.store import schema, unpublished
from diglot_core.store.backups.backups import Backups
from diglot_core.store.edits.pending import count_pending
from indexer.jobs.job import RunningJob, run_next
from tests.editors import id_of, lost_in, reword, stored_pairs, texts_of
from tests.support import SAMPLE, add_files, search
from tests.uploading import ROWS, go_on, send, tsv, upload_of

STORY = {name: (SAMPLE / name).read_bytes() for name in ("lighthouse.ru.txt", "lighthouse.zh.txt")}


@pytest.fixture
def empty(tmp_path):
    return Corpus(Settings(tmp_path / "not yet there"))


@pytest.fixture
def drafted(work):
    def make(corpus, files, **about):
        upload_id = send(corpus, files, **about)
        work(corpus)
        go_on(corpus, upload_id)
        work(corpus)
        return upload_id

    return make


def publish(corpus, upload_id, **details):
    go_on(corpus, upload_id, **details)
    drafts.publish_if_small(corpus.store.database, upload_of(corpus, upload_id))
    corpus.index.catch_up()
    return upload_of(corpus, upload_id)


def drafts_of(corpus, upload_id):
    with corpus.store.database.reading() as connection:
        return unpublished.owned_by(connection, upload_of(corpus, upload_id).owner_key)


def rows_left(corpus):
    unpublished.purge(corpus.store.database)
    tables = schema.upload_chunks, schema.unpublished, schema.corrections, schema.pairs
    with corpus.store.database.reading() as connection:
        return [connection.scalar(select(func.count()).select_from(table)) for table in tables]


def refusal(corpus, upload_id):
    return str(upload_of(corpus, upload_id).error.error())


def test_an_upload_gives_the_document_that_add_gives(empty, drafted, embedded_sample, work):
    upload_id = drafted(empty, STORY)
    (shown,) = upload_of(empty, upload_id).preview.first
    assert (empty.store.documents(), empty.store.langs()) == ([], None)
    publish(empty, upload_id)
    added = list(embedded_sample.store.pairs_of(embedded_sample.store.document("lighthouse")))
    assert [(each.id, each.document, each.pair.sides) for each in stored_pairs(empty)] == [
        (each.id, each.document, each.pair.sides) for each in added
    ]
    assert (shown.langs, shown.first_pairs) == (
        ("ru", "zh"),
        list(filter(all, texts_of(empty)))[:5],
    )
    assert rows_left(empty) == [0, 0, 0, len(added)]

    # A lone translation is paired with the stored original, which reads as its file did.
    again = send(empty, {"new.txt": STORY["lighthouse.zh.txt"]}, like="lighthouse")
    work(empty)
    (same,) = upload_of(empty, again).preview.first
    assert (same.known_as, same.size) == ("lighthouse", shown.size)


def test_a_draft_is_corrected_unseen_and_its_corrections_outlive_a_replacement(
    tmp_path, database_url, drafted, aligner
):
    corpus = Corpus(Settings(tmp_path / "corpus", database_url=database_url))
    publish(corpus, drafted(corpus, {"first.tsv": tsv(ROWS[100:103])}))
    rows = [*ROWS[:8], ["Верблюд идёт по пустыне.", ROWS[200][1]], *ROWS[8:16]]
    upload_id = drafted(corpus, {"second.tsv": tsv(rows)})
    backups = Backups(corpus.settings, corpus.store.database)
    backups.write(tmp_path / "backup")
    backups.restore(tmp_path / "backup", overwrite=True)
    (draft,) = drafts_of(corpus, upload_id)
    with corpus.store.database.reading() as connection:
        ((row,),) = drafts.stretches(connection, draft.import_id, draft.contents.report.doubtful)
    named, mended = row.named, (rows[8][0], "骆驼在沙漠里走。")
    anna, boris = (DraftEditor(corpus.store.database, upload_id, draft.import_id, n) for n in "ab")
    assert (row.position, anna.reword([named.id], [mended], [named.version])) == (8, True)
    with pytest.raises(ConflictError, match="a changed this draft"):
        boris.reword([named.id], [("Другое.", "别的。")], [named.version])
    corpus.index.catch_up()
    assert (search(corpus, "верблюд").total, corpus.store.pairs([named.id])) == (0, [])
    assert (drafts_of(corpus, upload_id)[0].contents.report.doubtful, lost_in(corpus)) == ([], [])

    document_id = publish(corpus, upload_id, title="Пустыня", access="open").document_id
    assert (search(corpus, "骆驼").total, count_pending(corpus.store.database)) == (1, 1)
    with pytest.raises(ConflictError, match="published or discarded"):
        boris.reword([named.id], [mended], [named.version])

    replacement = drafted(corpus, {"third.tsv": tsv(rows[1:])}, replaces=document_id)
    Curator(corpus.store).describe(document_id, DetailsEdit({"access": "members"}))
    assert corpus.store.document(document_id).pairs == 17
    publish(corpus, replacement, year="1900")
    document = corpus.store.document(document_id)
    assert (document.pairs, document.metadata) == (
        16,
        Metadata("Пустыня", year=1900, access="members"),
    )
    assert id_of(corpus, mended[0]) == named.id
    assert search(corpus, "骆驼").total == 1
    assert [kept.document.pairs for kept in Curator(corpus.store).removed()] == [17]


def test_an_archive_gives_a_draft_for_each_new_document(small, drafted, work):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.tsv", tsv([*ROWS[:3], [ROWS[3][0], ""]]))
        archive.writestr("b.png", b"\x89PNG" + random.Random(0).randbytes(2 * CHUNK_BYTES))
        archive.writestr("c.tsv", tsv(ROWS[4:6]))
        archive.writestr("d.tsv", tsv(ROWS[4:6]))
        archive.writestr("e.tsv", tsv(ROWS[6:8]))
    upload_id = drafted(small, {"all.zip": packed.getvalue()})
    first, _, last = drafts_of(small, upload_id)
    assert [place for place, _ in first.contents.report.skipped.first] == ["all.zip/a.tsv, line 4"]
    assert [place for place, _ in upload_of(small, upload_id).skipped.first] == [
        "all.zip/b.png",
        "d",
    ]
    Uploader(small.store, "editor1").leave_out(upload_id, last.import_id)
    go_on(small, upload_id, genre="phrases")
    work(small)
    assert [(d.metadata.title, d.metadata.genre) for d in small.store.documents()] == [
        ("a", "phrases"),
        ("c", "phrases"),
        ("pairs", ""),
    ]


def test_a_text_that_arrived_meanwhile_is_not_added_twice(small, drafted, aligner, tmp_path):
    first, second = (drafted(small, {"a.tsv": tsv(ROWS[:3])}) for _ in range(2))
    (tmp_path / "b.tsv").write_bytes(tsv(ROWS[:3]))
    add_files(small, aligner, tmp_path / "b.tsv")
    reword(small, [id_of(small, ROWS[0][0])], ("Иначе.", "不同。"))
    for upload_id in first, second:
        upload = publish(small, upload_id)
        assert (upload.state, upload.published) == ("published", 0)
        assert "already, as “b”" in str(upload.skipped.first[0][1].error())
    assert rows_left(small) == [0, 0, 0, 9]


def test_a_refusal_is_the_commands_and_its_option_mends_it(empty, work, aligner, tmp_path):
    content = tsv([[*row, ROWS[n + 1][0], "Заметка"] for n, row in enumerate(ROWS[:6])])
    (tmp_path / "wide.tsv").write_bytes(content)
    with pytest.raises(InputError, match="--columns") as commands:
        add_files(empty, aligner, tmp_path / "wide.tsv")
    upload_id = send(empty, {"C:\\texts\\wide.tsv": content})
    work(empty)
    assert refusal(empty, upload_id) == str(commands.value).removeprefix(f"{tmp_path}/")
    uploader = Uploader(empty.store, "editor1")
    for _ in range(2):
        uploader.read(upload_id, ReadOptions(columns="A，B"), 1)
    work(empty)
    assert upload_of(empty, upload_id).preview.first[0].first_pairs[0] == tuple(ROWS[0])
    with pytest.raises(ConflictError, match="moved on"):
        uploader.align(upload_id, DetailsEdit(), 1)


def test_rows_that_do_not_match_are_refused_however_often_they_are_tried(
    empty, drafted, work, aligner, tmp_path
):
    rows = tsv([russian, ROWS[(7 * n + 100) % 380][1]] for n, (russian, _) in enumerate(ROWS[:40]))
    (tmp_path / "a.tsv").write_bytes(rows)
    upload_id = drafted(empty, {"a.tsv": rows})
    for _ in range(2):
        assert "do not look like translations" in refusal(empty, upload_id)
        with pytest.raises(InputError, match="do not look like translations"):
            add_files(empty, aligner, tmp_path / "a.tsv")
        Uploader(empty.store, "editor1").retry(upload_id)
        work(empty)


@pytest.mark.parametrize(("pairing", "step"), [("paired", 1), ("comparable", -1)])
def test_two_files_are_paired_as_the_editor_chooses(empty, drafted, pairing, step):
    russian, chinese = zip(*ROWS[:12], strict=True)
    files = {
        "zh.txt": "\n".join(chinese[::step]).encode(),
        "ru.txt": "\n".join(russian).encode("cp1251"),
    }
    publish(empty, drafted(empty, files, options=ReadOptions("中文, русский", pairing=pairing)))
    pairs = {texts[::-1] for texts in texts_of(empty) if all(texts)}
    assert (empty.store.langs(), len(pairs) >= 8) == (("zh", "ru"), True)
    assert pairs <= set(map(tuple, ROWS))


def test_the_first_uploads_of_a_corpus_agree_on_the_order_of_its_sides(empty, drafted):
    first = drafted(empty, {"a.tsv": tsv(ROWS[:2])})
    second = drafted(empty, {"b.tsv": tsv(row[::-1] for row in ROWS[2:4])})
    assert [publish(empty, each).state for each in (second, first)] == ["published"] * 2
    assert texts_of(empty) == [tuple(row) for row in ROWS[:4]]


def test_a_manifest_names_only_the_files_sent_with_it(empty, work, tmp_path):
    (tmp_path / "secret.tsv").write_bytes(tsv(ROWS[:3]))
    manifest = {"list.csv": f"file,title\n{tmp_path}/secret.tsv,Secret\n".encode()}
    upload_id = send(empty, manifest)
    work(empty)
    assert "there is no such file" in refusal(empty, upload_id)
    upload_id = send(empty, manifest | {"secret.tsv": tsv(ROWS[5:7]), "more.tsv": tsv(ROWS[7:9])})
    work(empty)
    first = upload_of(empty, upload_id).preview.first[0]
    assert (first.metadata.title, first.size) == ("Secret", (2, 2))


def test_sizes_are_held_to(empty):
    uploader = Uploader(empty.store, "editor1")
    with pytest.raises(InputError, match="up to 1 MB"):
        uploader.create([UploadedFile("a", 1 << 20), UploadedFile("b", 1)], 1)
    upload = uploader.create([UploadedFile("a.txt", 3), UploadedFile("../a.txt", 3)], 1)
    assert [file.name for file in upload.files] == ["a.txt", "a (2).txt"]
    for file, number, content in (0, 0, b"four"), (0, 1, b"abc"), (2, 0, b"abc"):
        with pytest.raises(InputError, match="changed while"):
            uploader.receive(upload.id, file, number, content)
    for _ in range(2):
        uploader.receive(upload.id, 0, 0, b"abc")
    with pytest.raises(InputError, match="Not all"):
        uploader.read(upload.id, ReadOptions(), 0)


def test_cancelling_stops_a_running_job_and_leaves_nothing(empty, work, monkeypatch):
    upload_id = send(empty, {"a.tsv": tsv(ROWS[:3])})
    work(empty)
    go_on(empty, upload_id)
    save = RunningJob.save

    def cancel_once_begun(job, **fields):
        save(job, **fields)
        if job.upload.progress.total:
            Uploader(empty.store, "editor2").cancel(upload_id)

    monkeypatch.setattr(RunningJob, "save", cancel_once_begun)
    work(empty)
    assert (upload_of(empty, upload_id).state, rows_left(empty)) == ("cancelled", [0, 0, 0, 0])
    with pytest.raises(ConflictError, match="editor2 changed it"):
        go_on(empty, upload_id)


def test_a_job_that_keeps_killing_its_worker_fails_until_it_is_tried_again(empty, work):
    def die(_):
        raise SystemExit

    upload_id = send(empty, {"a.tsv": tsv(ROWS[:3])})
    for _ in range(3):
        with pytest.raises(SystemExit):
            run_next(empty.settings, empty.store.database, {UploadState.READING: die})
    work(empty)
    assert "stopped 3 times" in refusal(empty, upload_id)
    Uploader(empty.store, "editor1").retry(upload_id)
    work(empty)
    assert upload_of(empty, upload_id).state == "previewed"
