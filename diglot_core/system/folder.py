"""Which files of a corpus's folder are Diglot's, and who may read them.

The folder may hold the user's own files too, so its mode is never changed.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from diglot_core.model.errors import UnavailableError
from diglot_core.system.files import restrict_to_owner

STORE = "store.sqlite"
_PRIVATE = re.compile(
    r"(store|visits|pairing-\w+)\.sqlite(-wal|-shm|-journal)?|index|columns|locks|claim-key"
)
_MODEL = re.compile(r"model(-[0-9a-f]{20}|\.previous)?\.safetensors(\.unfinished)?")


def is_own_file(folder: Path, path: Path) -> bool:
    """Whether this path is, or is reserved for, one of the corpus's own files."""
    folder, path = folder.resolve(), path.resolve()
    top = path.relative_to(folder).parts[:1] if path.is_relative_to(folder) else ()
    if any(_PRIVATE.fullmatch(name) or _MODEL.fullmatch(name) for name in top):
        return True
    return any(path.is_relative_to(each.resolve()) for each in _private_files(folder))


def protect(folder: Path) -> None:
    """Makes the corpus's files owner-only, or raises if this user cannot read them."""
    try:
        files = _private_files(folder)
    except PermissionError:
        raise _not_readable(folder) from None
    for path in files:
        restrict_to_owner(path)
    for path in files:
        if not os.access(path, os.R_OK) and path.exists():
            raise _not_readable(path)


def _private_files(folder: Path) -> list[Path]:
    try:
        found = [path for path in folder.iterdir() if _PRIVATE.fullmatch(path.name)]
    except (FileNotFoundError, NotADirectoryError):
        return []
    # Every corpus has one of the two. Without them, a folder called `index` is somebody else's.
    return sorted(found) if {STORE, "locks"} & {path.name for path in found} else []


def _not_readable(path: Path) -> UnavailableError:
    owner = "?"
    with suppress(OSError, KeyError, NotImplementedError):
        owner = path.owner()
    return UnavailableError(
        "%(path)s belongs to the user %(owner)s, and only its owner may read a corpus. Run every "
        "command and the portal as one user: with `sudo -u USER diglot …`, after `chown -R USER` "
        "on the corpus's files if they are another's.",
        path=path,
        owner=owner,
    )
