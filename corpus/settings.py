"""Where a corpus and its servers are. Every setting has an environment variable."""

import os
from dataclasses import dataclass, field
from pathlib import Path

DEFAULT_FOLDER = "diglot-corpus"


@dataclass(frozen=True)
class Settings:
    folder: Path
    search_url: str | None = field(default=None, repr=False)
    search_api_key: str | None = field(default=None, repr=False)
    search_ca_file: str | None = None

    @classmethod
    def from_environment(cls, folder: Path | str | None = None) -> "Settings":
        def read(name: str) -> str | None:
            return os.environ.get(name) or None

        return cls(
            Path(folder or read("DIGLOT_CORPUS") or DEFAULT_FOLDER).expanduser().absolute(),
            search_url=read("DIGLOT_SEARCH_URL"),
            search_api_key=read("DIGLOT_SEARCH_API_KEY"),
            search_ca_file=read("DIGLOT_SEARCH_CA_FILE"),
        )
