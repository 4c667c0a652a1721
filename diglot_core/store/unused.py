"""Takes away the folder that a refused first command made."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from diglot_core.system.folder import STORE

_WORK = "documents", "pairs", "accounts", "edits", "lists"


def remove_if_unused(folder: Path) -> None:
    """It stays if it holds anything, or if any connection to its store is open."""
    with suppress(OSError, sqlite3.Error):
        if {path.name for path in folder.iterdir()} == {STORE, "locks"}:
            with closing(sqlite3.connect(folder / STORE, timeout=0)) as store:
                store.execute("PRAGMA locking_mode = EXCLUSIVE")
                store.execute("BEGIN EXCLUSIVE")  # fails beside another connection
                if any(store.execute(f"SELECT 1 FROM {name}").fetchone() for name in _WORK):
                    return
                shutil.rmtree(folder / "locks")
                for name in STORE, f"{STORE}-wal":
                    (folder / name).unlink(missing_ok=True)
        folder.rmdir()
