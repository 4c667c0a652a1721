"""Keeps commands from overwriting any file but their own earlier output, unless forced.

An output is marked with its corpus, its kind and its hash. The mark is kept with the file and not
in the store, which may be read-only.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from diglot_core.model.errors import InputError
from diglot_core.model.settings import Settings
from diglot_core.store import Database
from diglot_core.store.lineage import Lineage
from diglot_core.store.policy import read_policy
from diglot_core.system.files import OWNER_ONLY, check_destination, whole_file, write_whole
from diglot_core.system.folder import is_own_file

_ATTRIBUTE = "user.diglot"


class _Mark(msgspec.Struct):
    corpus: str
    kind: str
    sha256: str


def check_output(
    settings: Settings, path: Path, refusal: Callable[[], str | None], *, force: bool
) -> None:
    """Raises if the path must not be written. `refusal` says why an existing file must stay."""
    log = settings.request_log
    if is_own_file(settings.folder, path) or (log and Path(log).resolve() == path.resolve()):
        raise InputError(f"{path} is one of the corpus's own files. Give another name.")
    check_destination(path)
    if not force and path.exists() and path.stat().st_size and (reason := refusal()):
        raise InputError(f"{path} {reason}. Give another name, or add --force to replace it.")


class Output:
    """A command's output file. Create it before the work starts, so that a refusal comes first."""

    def __init__(
        self, settings: Settings, database: Database, path: Path, kind: str, *, force: bool
    ) -> None:
        """`kind` is shown to users, as in "an export of pairs"."""
        self._database, self._path, self._kind = database, path.resolve(), kind
        self._lineage = Lineage.of(database)
        check_output(settings, path, self._refusal, force=force)

    def write(self, chunks: Iterable[bytes]) -> None:
        is_private = not self._path.exists() and read_policy(self._database).private
        digest = hashlib.sha256()
        with whole_file(self._path, OWNER_ONLY if is_private else 0o666) as file:
            for chunk in chunks:
                file.write(chunk)
                digest.update(chunk)
            file.flush()  # a full disk must show before the old file loses its mark
            self._mark(file.fileno(), digest.hexdigest())

    def mark(self) -> None:
        """Marks a file that was written without `write`."""
        self._mark(self._path, self._digest())

    def _refusal(self) -> str | None:
        mark = self._read_mark()
        if not mark:
            return f"exists, and is not known to be {self._kind} from this corpus"
        # A model can be trained before there is a corpus.
        if mark.corpus and not self._lineage.wrote(mark.corpus, self._path.stat().st_mtime):
            return "was written from another corpus"
        if mark.kind != self._kind:
            return f"is {mark.kind}, not {self._kind}"
        return "has been changed since it was written" if mark.sha256 != self._digest() else None

    def _digest(self) -> str:
        with self._path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @property
    def _mark_file(self) -> Path:
        """Holds the mark where there are no extended attributes."""
        return self._path.with_name(f".{self._path.name}.diglot")

    def _mark(self, file: int | Path, digest: str) -> None:
        mark = msgspec.json.encode(_Mark(self._lineage.id, self._kind, digest))
        if sys.platform == "linux":
            with suppress(OSError):
                os.setxattr(file, _ATTRIBUTE, mark)
                return
        write_whole(self._mark_file, mark)

    def _read_mark(self) -> _Mark | None:
        if sys.platform == "linux":
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.json.decode(os.getxattr(self._path, _ATTRIBUTE), type=_Mark)
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._mark_file.read_bytes(), type=_Mark)
        return None
