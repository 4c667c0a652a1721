"""Reads an upload's files as `add` reads a command's."""

import re
from collections.abc import Iterator, Sequence

from diglot_core.curation.files import files_of
from diglot_core.model.pairs import Document
from diglot_core.model.uploads import Omissions, StoredError, Upload
from diglot_core.store import Store
from indexer.pipeline.known_rows import with_known_rows
from indexer.pipeline.reading import CheckedSource
from indexer.readers import parse_langs, read_files
from indexer.readers.sides import ExpectedLangs
from indexer.sources import ComparableSource, Skipped, Source

_LISTED = 100


def sources_of(store: Store, upload: Upload) -> Iterator[Source | Skipped]:
    options = upload.options
    langs = parse_langs(",".join(_listed(options.langs))) if options.langs.strip() else None
    found = read_files(
        files_of(store.database, upload),
        ExpectedLangs(langs, store.langs()),
        paired=options.pairing == "paired",
        comparable=options.pairing == "comparable",
        columns=_listed(options.columns),
    )
    return (each if isinstance(each, Skipped) else with_known_rows(each, store) for each in found)


def duplicate_prefix(upload: Upload, source: Source, checked: CheckedSource) -> str:
    """A replacement may pair its document's text anew. A new document needs a new text."""
    is_exact = upload.replaces or isinstance(source, ComparableSource)
    return checked.duplicate_prefix if is_exact else checked.text_hash


def known_as(
    store: Store, upload: Upload, source: Source, checked: CheckedSource
) -> Document | None:
    return store.document_with(duplicate_prefix(upload, source, checked))


def omissions(skipped: Sequence[Skipped]) -> Omissions:
    first = [(each.place, StoredError.of(each.cause)) for each in skipped[:_LISTED]]
    return Omissions(len(skipped), first)


def _listed(option: str) -> list[str]:
    return [name.strip() for name in re.split("[,，、]", option) if name.strip()]
