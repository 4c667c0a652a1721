"""Reads an upload's files as `add` reads a command's."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from diglot_core.curation.files import files_of
from diglot_core.curation.originals import side_as_file
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import SIDES, Document, Langs
from diglot_core.model.uploads import Omissions, StoredError, Upload
from diglot_core.readers.files import File, NotDocumentError
from diglot_core.store import Store, uploads
from indexer.pipeline.known_rows import with_known_rows
from indexer.pipeline.reading import CheckedSource
from indexer.readers import parse_langs, read_files
from indexer.readers.sides import ExpectedLangs
from indexer.sources import ComparableSource, Skipped, Source

_LISTED = 100
_Found = Iterator[Source | Skipped]


def sources_of(store: Store, upload: Upload) -> _Found:
    corpus_langs = store.langs()
    begun, rest = _read(store, upload, corpus_langs)
    # An empty corpus takes the order of its sides from whichever upload is published first.
    if not corpus_langs and not isinstance(first := begun[-1], Skipped):
        alike = [each for each in _previewed_langs(store, upload) if {*each} == {*first.langs}]
        if alike and alike[0] != first.langs:
            begun, rest = _read(store, upload, alike[0])
    found = chain(begun, rest)
    return (each if isinstance(each, Skipped) else with_known_rows(each, store) for each in found)


def _read(
    store: Store, upload: Upload, corpus_langs: Langs | None
) -> tuple[list[Source | Skipped], _Found]:
    """Returns what is found up to the first document, and then the rest."""
    options, files = upload.options, files_of(store.database, upload)
    langs = parse_langs(",".join(_listed(options.langs))) if options.langs.strip() else None
    read = partial(
        read_files,
        expected=ExpectedLangs(langs, corpus_langs),
        paired=options.pairing == "paired",
        comparable=options.pairing == "comparable",
        columns=_listed(options.columns),
    )
    found = read(files)
    try:
        begun = [next(found)]
        while isinstance(begun[-1], Skipped):
            begun.append(next(found))
    except NotDocumentError:
        if not upload.like or len(files) > 1:
            raise
        return _beside_original(store, store.document(upload.like), files[0], read), iter(())
    return begun, found


def _previewed_langs(store: Store, upload: Upload) -> list[Langs]:
    """This upload's own languages if it has been previewed, and then those of the others."""
    with store.database.reading() as connection:
        previews = [each.preview for each in (upload, *uploads.unfinished(connection))]
    return [preview.first[0].langs for preview in previews if preview]


def _beside_original(
    store: Store, other: Document, translation: File, read: Callable[[Sequence[File]], _Found]
) -> list[Source | Skipped]:
    """Reads a lone translation with the original that another translation of it has."""
    langs, errors = store.langs() or ("", ""), []
    for side in [n for n in SIDES if langs[n] == other.metadata.original] or SIDES:
        original = side_as_file(store.database, other, langs, side)
        try:
            return list(read([translation, original] if side else [original, translation]))
        except InputError as error:
            errors.append(error)
    raise errors[0]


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
