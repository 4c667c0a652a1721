"""The corpus's trained model: a file beside a SQLite store, and a row of a shared one."""

import os
from hashlib import sha256
from pathlib import Path

from sqlalchemy import Connection, delete, insert, select

from diglot_core.model.settings import Settings
from diglot_core.store.database import Database
from diglot_core.store.schema import models
from diglot_core.system.files import make_private_folder, write_whole


class TrainedModel:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._file, self._database = settings.model_file, database
        self._is_shared = bool(settings.database_url)

    def path(self) -> Path | None:
        """A local file with the model, or None if the corpus has none."""
        if not self._is_shared:
            return self._file if self._file.exists() else None
        with self._database.reading() as connection:
            if not (digest := connection.scalar(select(models.c.digest))):
                return None
            copy = self._file.with_stem(f"model-{digest}")
            if not copy.exists():
                _write(copy, self.read(connection) or b"")
        return copy

    def chosen(self, asked: str | None) -> str | None:
        """The model to use: the one asked for, else the corpus's own, else None (the shipped)."""
        model = asked or os.environ.get("DIGLOT_MODEL") or self.path()
        return str(model) if model else None

    def read(self, connection: Connection) -> bytes | None:
        if self._is_shared:
            content: bytes | None = connection.scalar(select(models.c.content))
            return content
        return self._file.read_bytes() if self._file.exists() else None

    def content(self) -> bytes | None:
        path = self.path()
        return path.read_bytes() if path else None

    def set_aside(self, content: bytes) -> Path:
        """Backs up a model that is being replaced, since the corpus may have its only copy."""
        _write(previous := self._file.with_suffix(".previous.safetensors"), content)
        return previous

    def keep(self, connection: Connection, content: bytes | None) -> None:
        """Stores the model. With None, the corpus goes back to the one that Diglot ships."""
        if self._is_shared:
            connection.execute(delete(models))
            if content:
                digest = sha256(content).hexdigest()[:20]
                connection.execute(insert(models).values(digest=digest, content=content))
        elif content:
            _write(self._file, content)
        else:
            self._file.unlink(missing_ok=True)


def _write(path: Path, content: bytes) -> None:
    make_private_folder(path.parent)
    write_whole(path, content)
