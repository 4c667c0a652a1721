"""Uploads as an editor's page makes them, and the worker's jobs run in the test's own process."""

from diglot_core.curation.details import DetailsEdit
from diglot_core.curation.uploads import Uploader
from diglot_core.model.uploads import CHUNK_BYTES, ReadOptions, UploadedFile, UploadState
from diglot_core.store import uploads
from indexer.jobs.job import run_next
from indexer.jobs.tasks import Tasks
from tests.support import SAMPLE

ROWS = [line.split("\t")[:2] for line in (SAMPLE / "everyday.tsv").read_text("utf-8").splitlines()][
    1:
]


def tsv(rows):
    return "".join("\t".join(row) + "\n" for row in rows).encode()


def send(corpus, files, options=ReadOptions(), **about):  # noqa: B008
    """`files` are contents by name. Returns the upload's id."""
    uploader = Uploader(corpus.store, "editor1")
    listed = [UploadedFile(name, len(content)) for name, content in files.items()]
    upload = uploader.create(listed, 10, **about)
    for file, content in enumerate(files.values()):
        for number, start in enumerate(range(0, len(content), CHUNK_BYTES)):
            uploader.receive(upload.id, file, number, content[start : start + CHUNK_BYTES])
    uploader.read(upload.id, options, 0)
    return upload.id


def upload_of(corpus, upload_id):
    with corpus.store.database.reading() as connection:
        return uploads.read(connection, upload_id)


def go_on(corpus, upload_id, **details):
    """Presses the page's main button."""
    upload, uploader = upload_of(corpus, upload_id), Uploader(corpus.store, "editor1")
    step = uploader.publish if upload.state == UploadState.READY else uploader.align
    step(upload_id, DetailsEdit(details), upload.reading)


def run_jobs(corpus):
    tasks = Tasks(None, (None, None, None))
    by_state = {
        UploadState.READING: tasks.preview,
        UploadState.ALIGNING: tasks.align,
        UploadState.PUBLISHING: tasks.publish,
    }
    while run_next(corpus.settings, corpus.store.database, by_state):
        pass
