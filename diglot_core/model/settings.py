"""Where a corpus and its servers are. Every setting has an environment variable."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from diglot_core.model.errors import InputError

DEFAULT_FOLDER = "diglot-corpus"
LIBRARY_HOME = ".diglot-library"
"""In a library's folder, beside its corpora: a store with the accounts that they share."""


@dataclass(frozen=True)
class Settings:
    folder: Path
    search_url: str | None = field(default=None, repr=False)
    search_api_key: str | None = field(default=None, repr=False)
    search_ca_file: str | None = None
    search_shards: int = 1
    timeout: int = 10
    """Seconds that a reader waits for a server."""
    database_url: str | None = field(default=None, repr=False)
    proxies: int = 0
    """How many reverse proxies are trusted to report the client's address."""
    request_log: str | None = None
    upload_megabytes: int = 500
    """The most that one upload may hold."""

    @property
    def model_file(self) -> Path:
        """Where `diglot train` writes."""
        return self.folder / "model.safetensors"

    @property
    def library_home(self) -> Path | None:
        """Where its accounts are, if the corpus is in a library's folder."""
        home = self.folder.parent / LIBRARY_HOME
        return home if os.path.isdir(home) else None  # noqa: PTH112

    @classmethod
    def from_environment(cls, folder: Path | str | None = None) -> "Settings":
        return cls(
            Path(folder or _text("DIGLOT_CORPUS") or DEFAULT_FOLDER).expanduser().absolute(),
            search_url=_text("DIGLOT_SEARCH_URL"),
            search_api_key=_text("DIGLOT_SEARCH_API_KEY"),
            search_ca_file=_text("DIGLOT_SEARCH_CA_FILE"),
            search_shards=_number("DIGLOT_SEARCH_SHARDS", cls.search_shards, range(1, 1025)),
            timeout=_number("DIGLOT_TIMEOUT", cls.timeout, range(2, 601)),
            database_url=_text("DIGLOT_DATABASE_URL"),
            proxies=_number("DIGLOT_PROXIES", cls.proxies, range(10)),
            request_log=_text("DIGLOT_REQUEST_LOG"),
            upload_megabytes=_number("DIGLOT_UPLOAD_MB", cls.upload_megabytes, range(1, 8193)),
        )


def _text(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def _number(name: str, default: int, allowed: range) -> int:
    text = _text(name) or str(default)
    if not text.isdecimal() or int(text) not in allowed:
        raise InputError(f"{name} must be a whole number from {allowed[0]} to {allowed[-1]}.")
    return int(text)
