"""An upload: files from an editor's browser, on their way to becoming documents."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct

from diglot_core.model.errors import DiglotError
from diglot_core.model.pairs import Langs, Metadata

CHUNK_BYTES = 384 << 10
"""Files are sent in pieces, each small enough for any proxy's limits of size and time."""
MOST_FILES = 1000
_Option = Annotated[str, Meta(max_length=200)]


class UploadState(StrEnum):
    """In order. The worker has the states that end in -ing, apart from the first."""

    RECEIVING = "receiving"
    READING = "reading"
    PREVIEWED = "previewed"
    ALIGNING = "aligning"
    READY = "ready"
    PUBLISHING = "publishing"
    PUBLISHED = "published"
    CANCELLED = "cancelled"


JOB_STATES = UploadState.READING, UploadState.ALIGNING, UploadState.PUBLISHING
FINAL_STATES = UploadState.PUBLISHED, UploadState.CANCELLED


class UploadedFile(Struct, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=255)]
    size: Annotated[int, Meta(ge=0, description="In bytes.")]

    @property
    def chunks(self) -> int:
        return -(-self.size // CHUNK_BYTES)


class ReadOptions(Struct, frozen=True):
    """The options of `diglot add` for reading files. Empty ones are detected."""

    langs: _Option = ""
    columns: _Option = ""
    encoding: _Option = ""
    pairing: Literal["", "paired", "comparable"] = ""


class StoredError(Struct, frozen=True):
    """An error as its template and values, so that a page can translate it later."""

    template: str
    values: "dict[str, str | StoredError]" = {}

    @classmethod
    def of(cls, error: DiglotError) -> Self:
        values = error.values.items()
        return cls(
            error.template,
            {n: cls.of(v) if isinstance(v, DiglotError) else str(v) for n, v in values},
        )

    def error(self) -> DiglotError:
        values = {n: v if isinstance(v, str) else v.error() for n, v in self.values.items()}
        return DiglotError(self.template, **values)


class Omissions(Struct, frozen=True):
    """Files or rows that were left out."""

    count: int = 0
    first: list[tuple[str, StoredError]] = []
    """Places, each with its reason."""


class DocumentPreview(Struct, frozen=True):
    metadata: Metadata
    langs: Langs
    format: str
    columns: tuple[str, str]
    size: tuple[int, int]
    """Rows of ready pairs, or each side's sentences."""
    is_paired: bool
    first_pairs: list[tuple[str, str]]
    skipped: Omissions
    known_as: str = ""
    """The title under which the corpus has this text already."""


class UploadPreview(Struct, frozen=True):
    """What the worker understood of the files."""

    first: list[DocumentPreview]
    documents: int
    known: int
    """How many of the documents the corpus has already."""
    units: int
    """Pairs or sentences to align, for the progress bar."""


class JobProgress(Struct, frozen=True):
    done: int = 0
    total: int = 0
    """0 while it is unknown, as when the model is loading."""
    seconds_left: int | None = None


class Upload(Struct, frozen=True):
    id: str
    created: datetime
    author: str
    files: list[UploadedFile]
    changed: datetime
    changed_by: str
    state: UploadState = UploadState.RECEIVING
    replaces: str = ""
    """The id of the document that it will replace."""
    like: str = ""
    """The id of a document that it is another translation of."""
    details: dict[str, str] = {}
    """What the editor gave, in place of the details that the files or the old document have."""
    options: ReadOptions = ReadOptions()
    reading: int = 0
    """Counts the times that it was sent to be read, so that outdated work and pages are noticed."""
    attempts: int = 0
    """How often a worker has begun the present job since it last got further than ever."""
    furthest: int = 0
    progress: JobProgress | None = None
    error: StoredError | None = None
    """Why the job of this state failed. It is not run again until an editor asks."""
    preview: UploadPreview | None = None
    skipped: Omissions = Omissions()
    published: int = 0
    document_id: str = ""
    """Of the last document that it published."""

    @property
    def owner_key(self) -> str:
        """What marks its drafts in the store."""
        return f"upload-{self.id}"

    @property
    def is_queued(self) -> bool:
        return self.state in JOB_STATES and not self.error

    @property
    def has_one_document(self) -> bool:
        return self.preview is not None and self.preview.documents == 1

    @property
    def signature(self) -> dict[str, str]:
        """Who changed it last and when, for messages."""
        return {"name": self.changed_by, "time": f"{self.changed:%Y-%m-%d %H:%M}"}
