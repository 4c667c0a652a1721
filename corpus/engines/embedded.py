"""Tantivy, in the corpus's folder."""

import shutil
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import Any, assert_never
from uuid import uuid4

import tantivy
from tantivy import Occur, Order

from corpus.engines.base import (
    ID,
    STAMP,
    TAIL,
    Engine,
    Entry,
    Layout,
    Place,
    Reply,
    Request,
    Tally,
    being_built,
    id_of,
)
from corpus.errors import QueryError, UnavailableError
from corpus.files import make_private_folder, write_whole
from corpus.query import AllOf, AnyOf, Phrase, Query, Terms, Wildcard

_SMALL_HEAP, _LARGE_HEAP = 64_000_000, 600_000_000
"""Bytes. With the large one, a million pairs make so few segments that none needs merging."""
_FEW_TERMS = 8
"""A set of terms costs an automaton, and a bit for every pair of the corpus."""


class EmbeddedEngine(Engine):
    def __init__(self, folder: Path, layout: Layout) -> None:
        self._folder, self._layout = folder, layout
        self._pointer = folder / "current"
        """Names the live index and its checkpoint. Replacing it is what publishes a write."""
        self._schema = _schema(layout)
        self._opened: tuple[str, tantivy.Searcher] | None = None
        self._opening = Lock()

    def checkpoint(self) -> str | None:
        name, checkpoint = self._current()
        return checkpoint if name and (self._folder / name / "meta.json").exists() else None

    def apply(self, stale: Sequence[str], entries: Sequence[Entry], checkpoint: str) -> None:
        name, _ = self._current()
        self._write(name, stale, entries, _SMALL_HEAP)
        write_whole(self._pointer, f"{name}\n{checkpoint}".encode())

    def rebuild(self, entries: Iterable[Entry], checkpoint: str, *, frugal: bool) -> int:
        name = uuid4().hex
        make_private_folder(self._folder)
        (self._folder / name).mkdir(parents=True)
        written = self._write(name, (), entries, _SMALL_HEAP if frugal else _LARGE_HEAP)
        if (held := self._open(name).searcher().num_docs) != written:
            raise UnavailableError(f"The new index holds {held} of {written} pairs; it is unused.")
        write_whole(self._pointer, f"{name}\n{checkpoint}".encode())
        for old in self._folder.iterdir():
            if old.is_dir() and old.name != name:
                shutil.rmtree(old, ignore_errors=True)
        return written

    def search(self, request: Request) -> Reply:
        searcher = self._searcher()
        query = self._compile(request.query)
        tallies = [self._tally(searcher, query, tally) for tally in request.tallies]
        counts = [_count(searcher, self._compile(counted)) for counted in request.counts]
        if request.narrowing:
            query = self._compile(request.narrowed)
        total = _count(searcher, query)
        hits = self._hits(searcher, query, request, total)
        marked = request.fingerprinted
        fingerprint = _fingerprint(searcher, self._compile(marked)) if marked else (0, 0)
        return Reply(total, hits, tallies, counts, fingerprint)

    def _tally(
        self, searcher: tantivy.Searcher, query: tantivy.Query, tally: Tally
    ) -> dict[str, int]:
        if tally.among:  # the query is run anew for each prefix
            query = self._compile(tally.among)
        found = (
            searcher.terms_with_prefix(tally.field, p, query, tally.most) for p in tally.prefixes
        )
        return dict(chain.from_iterable(found))

    def _hits(
        self, searcher: tantivy.Searcher, query: tantivy.Query, request: Request, total: int
    ) -> list[tuple[Place, str]]:
        hits: dict[int, tuple[Place, str]] = {}
        after, wanted = request.after or Place(0, -1), min(request.limit, total)
        clauses = [(Occur.Must, query)]
        for band, condition in enumerate([*request.bands, AllOf()]):
            if len(hits) >= wanted:
                break
            compiled = self._compile(condition)
            required = [(Occur.Must, compiled)]
            if request.after and band == after.band:
                required.append((Occur.Must, self._above(request.rank, after.rank)))
            if band >= after.band:
                # The bands before are used up, so it is cheaper to drop their hits than bar them.
                members = tantivy.Query.boolean_query(clauses + required)
                found = searcher.search(members, wanted, False, request.rank, 0, Order.Asc).hits
                tails: list[Any] = searcher.fast_field_values(TAIL, [at for _, at in found])
                for (rank, _), tail in zip(found, tails, strict=True):
                    hits.setdefault(rank, (Place(band, rank), id_of(rank, tail)))
            if request.after and band <= after.band:
                clauses.append((Occur.MustNot, compiled))
        return list(hits.values())[:wanted]

    def _above(self, field: str, rank: int) -> tantivy.Query:
        kind = tantivy.FieldType.Unsigned
        return tantivy.Query.range_query(self._schema, field, kind, rank, include_lower=False)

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
            case Wildcard(field, pieces):
                literals = ("".join(f"\\x{{{ord(c):x}}}" for c in piece) for piece in pieces)
                return _regex_query(self._schema, field, "(?s:.*)".join(literals))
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
        try:
            name, _, checkpoint = self._pointer.read_text("utf-8").partition("\n")
        except FileNotFoundError:
            return "", ""
        return name, checkpoint

    def _searcher(self) -> tantivy.Searcher:
        with self._opening:
            while True:
                name, checkpoint = current = self._current()
                if self._opened and self._opened[0] == name + checkpoint:
                    return self._opened[1]
                if not self._layout.made(checkpoint):
                    raise being_built()
                try:
                    self._opened = name + checkpoint, self._open(name).searcher()
                except (OSError, ValueError) as error:
                    if self._current() == current:  # or else a rebuild has just taken it away
                        raise _unusable(error) from error

    def _open(self, name: str) -> tantivy.Index:
        index = tantivy.Index(self._schema, str(self._folder / name))
        index.config_reader(reload_policy="manual")
        return index

    def _write(self, name: str, stale: Sequence[str], entries: Iterable[Entry], heap: int) -> int:
        written = 0
        try:
            writer = self._open(name).writer(heap, num_threads=1)
            for pair_id in stale:
                writer.delete_documents_by_term(ID, pair_id)
            for entry in entries:
                writer.add_json(entry.json.decode())
                written += 1
            writer.commit()
            writer.wait_merging_threads()
        except ValueError as error:
            raise _unusable(error) from error
        return written


def _schema(layout: Layout) -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for field in TAIL, STAMP, *layout.ranks:
        builder.add_unsigned_field(field, fast=True)
    for field in ID, *layout.counted:
        builder.add_text_field(field, tokenizer_name="raw", index_option="basic")
    for field in layout.unordered:
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="basic")
    for field in layout.ordered:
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
    """Twice as quick as a search's count, which has to rank a hit as well."""
    return _fingerprint(searcher, query)[0]


def _unusable(error: Exception) -> UnavailableError:
    return UnavailableError(f"The search index cannot be used: {error}. Run `diglot reindex`.")
