"""Removes the empty corpus that a failed first command left behind."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from diglot_core.system.folder import STORE

_USER_DATA = "documents", "pairs", "accounts", "edits", "lists"


def remove_if_unused(folder: Path) -> None:
    """Removes the folder, unless it holds any data or its store is open elsewhere."""
    with suppress(OSError, sqlite3.Error):
        if {path.name for path in folder.iterdir()} == {STORE, "locks"}:
            with closing(sqlite3.connect(folder / STORE, timeout=0)) as store:
                store.execute("PRAGMA locking_mode = EXCLUSIVE")
                store.execute("BEGIN EXCLUSIVE")  # fails beside another connection
                if any(store.execute(f"SELECT 1 FROM {name}").fetchone() for name in _USER_DATA):
                    return
                shutil.rmtree(folder / "locks")
                for name in STORE, f"{STORE}-wal":
                    (folder / name).unlink(missing_ok=True)
        folder.rmdir()
