"""A source as a stream of pairs that wait for their links, from any point on."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager
from hashlib import blake2b
from itertools import islice
from typing import Protocol

import msgspec

from diglot_core.languages import Languages, languages
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import MAX_TOKENS, SIDES, Document, Langs, Link, Pair, Side, Tier
from diglot_core.store import Store
from indexer.comparable import NOTHING_FOUND, Comparison
from indexer.comparable.models import Models
from indexer.encoder.encoder import Encoder
from indexer.sentences import Bead, pair_sentences, split_text
from indexer.sources import (
    ComparableSource,
    GoldLinks,
    PairSource,
    Row,
    Skipped,
    Source,
    TextSource,
)
from indexer.words.linker import Unlinked

_READ_AT_ONCE = 1000
_TEXT_DIGITS = 24

Done = tuple[int, int]
"""How many sentences or rows of each side are dealt with."""


class Tools(Protocol):
    """What finding pairs may need. Nothing is loaded until it is asked for."""

    def encoder(self) -> Encoder: ...

    def models(self, content_hash: str) -> AbstractContextManager[Models]: ...


class Material(ABC):
    """Reading one checks the whole source, so that a fault at its end costs no model time."""

    unit: str

    def __init__(self, langs: Langs) -> None:
        self.languages = languages(langs)
        self.skipped: list[Skipped] = []
        self.size: Done = 0, 0
        self._hash = blake2b(digest_size=16)
        self._options_hash = ""
        """Of what else shapes its pairs: a dictionary, or links that come with them."""

    @property
    def text_hash(self) -> str:
        """The same for the same text, whatever its file's name, format or encoding."""
        return self._hash.hexdigest()[:_TEXT_DIGITS]

    @property
    def content_hash(self) -> str:
        """The hash of its text, ending in that of its options if it has any."""
        plain = self._hash.hexdigest()
        return (self.text_hash + self._options_hash)[: len(plain)] if self._options_hash else plain

    @property
    def known_by(self) -> str:
        """A document whose content hash starts with this has all that the source brings."""
        return self.content_hash if self._options_hash else self.text_hash

    @abstractmethod
    def pairs(self, tools: Tools, start: Done) -> Iterator[tuple[Unlinked, Done]]: ...

    @abstractmethod
    def steps(self, done: Done) -> int:
        """Progress, in the unit."""

    def _note(self, content: object) -> None:
        self._hash.update(msgspec.msgpack.encode(content))


class _Rows(Material):
    unit = "pairs"

    def __init__(self, source: PairSource) -> None:
        super().__init__(source.langs)
        self._source = source
        count, links = 0, blake2b()
        for row in self._rows():
            if isinstance(row, Skipped):
                self.skipped.append(row)
            else:
                self._note(row.texts)
                count += 1
                if row.gold:
                    links.update(msgspec.msgpack.encode(_gold_links(row.gold)))
                    self._options_hash = links.hexdigest()
        if not count:
            cause = f" {self.skipped[0].place}: {self.skipped[0].reason}." if self.skipped else ""
            raise InputError(f"“{source.metadata.title}” holds no pair that can be added.{cause}")
        self.size = count, count

    def pairs(self, tools: Tools, start: Done) -> Iterator[tuple[Unlinked, Done]]:
        rows = (row for row in self._rows() if isinstance(row, Row))
        for count, row in enumerate(islice(rows, start[0], None), start=start[0] + 1):
            gold = None if row.gold is None else _gold_links(row.gold)
            yield Unlinked(Pair(_analyse(row, self.languages)), gold=gold), (count, count)

    def steps(self, done: Done) -> int:
        return done[0]

    def _rows(self) -> Iterator[Row | Skipped]:
        for row in self._source.rows():
            if isinstance(row, Row) and _is_too_long(row, self.languages):
                yield Skipped(row.place, f"a side has more than {MAX_TOKENS:,} words")
            else:
                yield row


class _Texts(Material):
    unit = "sentences"

    def __init__(self, source: TextSource) -> None:
        super().__init__(source.langs)
        self._left, self._right = map(split_text, source.texts, self.languages)
        self.size = len(self._left), len(self._right)
        self._note(["".join(text.split()) for text in source.texts])

    def pairs(self, tools: Tools, start: Done) -> Iterator[tuple[Unlinked, Done]]:
        encoder = tools.encoder()
        for bead in pair_sentences(self._left, self._right, self.languages, encoder, start=start):
            yield _waiting(bead), (bead.left.stop, bead.right.stop)

    def steps(self, done: Done) -> int:
        return sum(done)


class _Comparable(Material):
    unit = "sentences"

    def __init__(self, source: ComparableSource) -> None:
        super().__init__(source.langs)
        self._comparison = Comparison(source)
        self.size = self._comparison.size
        self._note(["".join("".join(files).split()) for files in source.files])
        self._options_hash = blake2b(msgspec.msgpack.encode(sorted(source.entries))).hexdigest()

    def pairs(self, tools: Tools, start: Done) -> Iterator[tuple[Unlinked, Done]]:
        with tools.models(self.content_hash) as models:
            found = self._comparison.pairs(models)
        if not found:
            raise InputError(NOTHING_FOUND)
        return self._from(self._comparison.beads(found), start)

    def steps(self, done: Done) -> int:
        return sum(done)

    def _from(self, beads: Iterator[Bead], start: Done) -> Iterator[tuple[Unlinked, Done]]:
        done = 0, 0
        for bead in beads:
            done = done[0] + len(bead.left), done[1] + len(bead.right)
            if sum(done) > sum(start):
                yield _waiting(bead), done


class Stored(Material):
    """A document that is in the corpus already. Its pairs and its gold links stay as they are."""

    unit = "pairs"

    def __init__(self, store: Store, document: Document, langs: Langs) -> None:
        super().__init__(langs)
        self._store, self._document = store, document
        self.size = (document.pairs + document.unpaired,) * 2

    def pairs(self, tools: Tools, start: Done) -> Iterator[tuple[Unlinked, Done]]:
        for first in range(start[0], self.size[0], _READ_AT_ONCE):
            for stored in list(self._store.pairs_of(self._document, first, first + _READ_AT_ONCE)):
                yield unlinked(stored.pair, self.languages), (stored.position + 1,) * 2

    def steps(self, done: Done) -> int:
        return done[0]


def unlinked(pair: Pair, languages: Languages) -> Unlinked:
    """A stored pair, ready to be linked again."""
    if gold := [link for link in pair.links if link.mark]:
        return Unlinked(pair, gold=gold)
    return without_links(pair, languages)


def without_links(pair: Pair, languages: Languages) -> Unlinked:
    left, right = (languages[side].analyse(pair.sides[side].text) for side in SIDES)
    return Unlinked(
        msgspec.structs.replace(pair, sides=(left, right), links=(), new_words=((), ()))
    )


def material_of(source: Source) -> Material:
    if isinstance(source, ComparableSource):
        return _Comparable(source)
    return _Rows(source) if isinstance(source, PairSource) else _Texts(source)


def _waiting(bead: Bead) -> Unlinked:
    pair = Pair(bead.sides, (), round(bead.confidence, 3), bead.starts_paragraph)
    return Unlinked(pair, bead.encodings)


def _analyse(row: Row, languages: Languages) -> tuple[Side, Side]:
    """Links that come with a row count its own tokens, so those are kept."""
    left, right = (
        language.analyse(text) if row.gold is None else language.analyse_spaced(text)
        for language, text in zip(languages, row.texts, strict=True)
    )
    return left, right


def _is_too_long(row: Row, languages: Languages) -> bool:
    longest = max(map(len, row.texts))
    if not MAX_TOKENS < longest <= 50 * MAX_TOKENS:
        return longest > MAX_TOKENS
    return any(len(side.tokens) > MAX_TOKENS for side in _analyse(row, languages))


def _gold_links(gold: GoldLinks) -> list[Link]:
    return [
        Link(*ends, 1.0, 0.0, mark=Tier.SURE if ends in gold.sure else Tier.POSSIBLE)
        for ends in sorted(gold.sure | gold.possible)
    ]
