"""The embedded engine: Tantivy, in the corpus's folder."""

import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, assert_never
from uuid import uuid4

import tantivy
from tantivy import Occur, Order

from diglot_core.index.engines.base import (
    ID,
    RANK,
    STAMP,
    TAIL,
    Engine,
    EngineReply,
    EngineRequest,
    Facet,
    IndexDocument,
    IndexSchema,
    NoIndexError,
    SortKey,
    id_of,
)
from diglot_core.index.engines.embedded_files import META, DamageError, IndexFiles
from diglot_core.index.engines.query import AllOf, AnyOf, Phrase, Prefix, Query, Terms
from diglot_core.model.errors import QueryError, UnavailableError
from diglot_core.system.files import make_private_folder, write_whole

_SMALL_HEAP, _LARGE_HEAP = 64_000_000, 250_000_000
"""Bytes. With the large one, a million pairs make so few segments that none needs merging."""
_FEW_TERMS = 8
"""Up to this many terms, a boolean query is cheaper than Tantivy's term-set query."""
_NAME = re.compile(r"[0-9a-f]{32}")
_SKIP_FACTOR, _MAX_SKIP_SECONDS = 20, 1.0
"""After a check for changed files, checks are skipped for 20 times as long, up to a second."""


class EmbeddedEngine(Engine):
    def __init__(self, folder: Path, schema: IndexSchema) -> None:
        self._folder, self._index_schema = folder, schema
        self._pointer = folder / "current"
        """Names the live index and its checkpoint. Replacing it is what publishes a write."""
        self._schema = _tantivy_schema(schema)
        self._files = IndexFiles(folder)
        self._opened: tuple[tuple[str, str], tantivy.Searcher] | None = None
        self._next_check = 0.0
        self._opening = Lock()

    def checkpoint(self) -> str | None:
        name, checkpoint = self._current()
        return checkpoint if name and (self._folder / name).exists() else None

    def is_damaged(self) -> bool:
        self._next_check = 0.0
        try:
            self._searcher()
        except NoIndexError:
            return True
        return False

    def apply(
        self, stale: Sequence[str], documents: Sequence[IndexDocument], checkpoint: str
    ) -> None:
        name, _ = self._current()
        self._write(name, stale, documents, _SMALL_HEAP)
        write_whole(self._pointer, f"{name}\n{checkpoint}".encode())

    def rebuild(
        self, documents: Iterable[IndexDocument], checkpoint: str, *, low_memory: bool
    ) -> int:
        if self._folder.is_file():
            self._folder.unlink()
        make_private_folder(self._folder)
        self._remove_unused()
        name = uuid4().hex
        try:
            (self._folder / name).mkdir()
            written = self._write(name, (), documents, _SMALL_HEAP if low_memory else _LARGE_HEAP)
            if (held := self._open(self._folder / name).searcher().num_docs) != written:
                raise UnavailableError(
                    "The new index holds %(held)s of %(all)s pairs; it is unused.",
                    held=held,
                    all=written,
                )
            write_whole(self._pointer, f"{name}\n{checkpoint}".encode())
        finally:
            self._remove_unused()
        return written

    def search(self, request: EngineRequest) -> EngineReply:
        with self._searching() as searcher:
            return self._search(searcher, request)

    def count_terms(self, field: str, terms: Sequence[str]) -> list[int]:
        with self._searching() as searcher:
            return [_count(searcher, self._compile(Terms(field, (term,)))) for term in terms]

    @contextmanager
    def _searching(self) -> Iterator[tantivy.Searcher]:
        searcher = self._searcher()
        try:
            with _tantivy_errors():
                yield searcher
        except _TantivyError as error:
            with self._opening:  # a failing disk changes no file's date, so read them all again
                self._files, self._opened = IndexFiles(self._folder), None
            raise _damaged(error) from error

    def _search(self, searcher: tantivy.Searcher, request: EngineRequest) -> EngineReply:
        query = self._compile(request.query)
        facets = [self._facet(searcher, query, facet) for facet in request.facets]
        counts = [_count(searcher, self._compile(counted)) for counted in request.counts]
        if request.narrowing:
            query = self._compile(request.narrowed)
        total = _count(searcher, query)
        hits = self._hits(searcher, query, request, total)
        marked = request.fingerprinted
        fingerprint = _fingerprint(searcher, self._compile(marked)) if marked else (0, 0)
        return EngineReply(total, hits, facets, counts, fingerprint)

    def _facet(
        self, searcher: tantivy.Searcher, query: tantivy.Query, facet: Facet
    ) -> dict[str, int]:
        if facet.among:  # the query is run anew for each prefix
            query = self._compile(facet.among)
        found = (
            searcher.terms_with_prefix(facet.field, p, query, facet.most) for p in facet.prefixes
        )
        return dict(chain.from_iterable(found))

    def _hits(
        self, searcher: tantivy.Searcher, query: tantivy.Query, request: EngineRequest, total: int
    ) -> list[tuple[SortKey, str]]:
        hits: dict[int, tuple[SortKey, str]] = {}
        after, wanted = request.after or SortKey(0, -1), min(request.limit, total)
        clauses = [(Occur.Must, query)]
        for band, condition in enumerate([*request.bands, AllOf()]):
            if len(hits) >= wanted:
                break
            compiled = self._compile(condition)
            required = [(Occur.Must, compiled)]
            if request.after and band == after.band:
                required.append((Occur.Must, self._above(after.rank)))
            if band >= after.band:
                # Earlier bands are exhausted: dropping their hits is cheaper than excluding them.
                members = tantivy.Query.boolean_query(clauses + required)
                found = searcher.search(members, wanted, False, RANK, 0, Order.Asc).hits
                tails: list[Any] = searcher.fast_field_values(TAIL, [at for _, at in found])
                for (rank, _), tail in zip(found, tails, strict=True):
                    hits.setdefault(rank, (SortKey(band, rank), id_of(rank, tail)))
            if request.after and band <= after.band:
                clauses.append((Occur.MustNot, compiled))
        return list(hits.values())[:wanted]

    def _above(self, rank: int) -> tantivy.Query:
        kind = tantivy.FieldType.Unsigned
        return tantivy.Query.range_query(self._schema, RANK, kind, rank, include_lower=False)

    def _compile(self, query: Query) -> tantivy.Query:
        match query:
            case Terms(field, (term,)) | Phrase(field, (term,)):
                return tantivy.Query.term_query(self._schema, field, term, "basic")
            case Terms(field, terms) if len(terms) <= _FEW_TERMS:
                return self._compile(AnyOf(tuple(Terms(field, (term,)) for term in terms)))
            case Terms(field, terms):
                return tantivy.Query.term_set_query(self._schema, field, terms)
            case Phrase(field, terms):
                return tantivy.Query.phrase_query(self._schema, field, list(terms))
            case Prefix(field, start):
                literal = "".join(f"\\x{{{ord(letter):x}}}" for letter in start)
                return _regex_query(self._schema, field, literal + "(?s:.*)")
            case AnyOf(parts):
                return tantivy.Query.boolean_query(
                    [(Occur.Should, self._compile(p)) for p in parts]
                )
            case AllOf(parts, exceptions):
                required = [self._compile(part) for part in parts] or [tantivy.Query.all_query()]
                return tantivy.Query.boolean_query(
                    [(Occur.Must, part) for part in required]
                    + [(Occur.MustNot, self._compile(part)) for part in exceptions]
                )
        assert_never(query)

    def _current(self) -> tuple[str, str]:
        """The live index's name and checkpoint. Both are empty if the pointer is missing or bad."""
        try:
            name, _, checkpoint = self._pointer.read_text("utf-8", "replace").partition("\n")
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError):
            return "", ""
        return (name, checkpoint) if _NAME.fullmatch(name) else ("", "")

    def _searcher(self) -> tantivy.Searcher:
        with self._opening:
            while True:
                name, checkpoint = current = self._current()
                if self._opened and self._opened[0] == current and self._is_unchanged():
                    return self._opened[1]
                self._opened = None
                if not self._index_schema.matches(checkpoint):
                    raise NoIndexError
                if self._files.folder != self._folder / name:
                    self._files = IndexFiles(self._folder / name)
                try:
                    self._files.check()
                    self._opened = current, self._new_searcher()
                    return self._opened[1]
                except (DamageError, _TantivyError) as error:
                    if self._current() == current:  # or else a writer has just replaced it
                        raise _damaged(error) from error

    def _is_unchanged(self) -> bool:
        """Checks the files now and then. They are memory-mapped, so damage reaches searchers."""
        start = time.monotonic()
        if start < self._next_check:
            return True
        if not self._files.is_unchanged():
            return False
        end = time.monotonic()
        self._next_check = end + min(_SKIP_FACTOR * (end - start), _MAX_SKIP_SECONDS)
        return True

    def _new_searcher(self) -> tantivy.Searcher:
        folder = self._files.folder
        if os.access(folder, os.W_OK) and os.access(folder / META, os.W_OK):
            with _tantivy_errors():
                return self._open(folder).searcher()
        # Even a reader makes a lock file beside the segments. Once open, it needs no folder.
        try:
            with TemporaryDirectory(prefix="diglot-") as writable, _tantivy_errors():
                self._files.link_into(Path(writable))
                return self._open(Path(writable)).searcher()
        except OSError as error:
            raise UnavailableError(
                "The corpus's folder cannot be written, so searching it needs a temporary "
                "folder. Set TMPDIR to one that can be written."
            ) from error

    def _open(self, folder: Path) -> tantivy.Index:
        index = tantivy.Index(self._schema, str(folder))
        index.config_reader(reload_policy="manual")
        return index

    def _write(
        self, name: str, stale: Sequence[str], documents: Iterable[IndexDocument], heap: int
    ) -> int:
        files, written = IndexFiles(self._folder / name), 0
        files.before_writing()
        try:
            with _tantivy_errors():
                writer = self._open(files.folder).writer(heap, num_threads=1)
                for pair_id in stale:
                    writer.delete_documents_by_term(ID, pair_id)
                for document in documents:
                    writer.add_json(document.json.decode())
                    written += 1
                writer.commit()
                writer.wait_merging_threads()
        except _TantivyError as error:
            raise UnavailableError(
                "The search index cannot be written: %(cause)s. Check the free space and the "
                "permissions of the corpus's folder.",
                cause=error,
            ) from error
        files.after_writing()
        return written

    def _remove_unused(self) -> None:
        """Deletes every index but the live one, and unfinished or corrupt pointer files."""
        live, _ = self._current()
        for path in self._folder.iterdir():
            if (
                path.is_dir()
                and path.name != live
                and (path == self._pointer or _NAME.fullmatch(path.name))
            ):
                shutil.rmtree(path, ignore_errors=True)
            elif path.name.startswith(".current.") or (path == self._pointer and not live):
                shutil.rmtree(path, ignore_errors=True)  # a corrupt pointer may be a folder
                with suppress(OSError):
                    path.unlink()


class _TantivyError(Exception):
    pass


@contextmanager
def _tantivy_errors() -> Iterator[None]:
    """Converts Tantivy's ValueErrors and panics. The class of a panic cannot be imported."""
    try:
        yield
    except BaseException as error:
        if isinstance(error, ValueError) or type(error).__name__ == "PanicException":
            raise _TantivyError(" ".join(str(error).split())) from error
        raise


def _tantivy_schema(schema: IndexSchema) -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for field in TAIL, STAMP, RANK:
        builder.add_unsigned_field(field, fast=True)
    for field in ID, *schema.counted:
        builder.add_text_field(field, tokenizer_name="raw", index_option="basic")
    for field in schema.ordered:
        builder.add_text_field(field, tokenizer_name="whitespace")
    return builder.build()


def _regex_query(schema: tantivy.Schema, field: str, pattern: str) -> tantivy.Query:
    try:
        return tantivy.Query.regex_query(schema, field, pattern)
    except ValueError:  # its automaton has a limit on size
        raise QueryError("This pattern is too costly. Shorten it.") from None


def _fingerprint(searcher: tantivy.Searcher, query: tantivy.Query) -> tuple[int, int]:
    stamps = searcher.aggregate(query, {STAMP: {"stats": {"field": STAMP}}})[STAMP]
    return stamps["count"], int(stamps["sum"])


def _count(searcher: tantivy.Searcher, query: tantivy.Query) -> int:
    """Counts by aggregation, which is twice as fast as a search that must also rank a hit."""
    return _fingerprint(searcher, query)[0]


def _damaged(error: Exception) -> NoIndexError:
    return NoIndexError(error)
