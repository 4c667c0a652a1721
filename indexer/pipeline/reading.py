"""The first stage: validates a source, splits its text into sentences, and hashes its content."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice

from msgspec.msgpack import encode

from diglot_core.languages import Languages, languages
from diglot_core.model.errors import DiglotError, InputError
from diglot_core.model.pairs import MAX_TOKENS, Pair
from indexer.comparable import ComparableAligner
from indexer.pipeline.analysis import analyse_row, gold_links
from indexer.readers.long_cells import is_too_long
from indexer.sentences import InputSentence, split_cues, split_text
from indexer.sources import ComparableSource, InputRow, PairSource, Skipped, Source, TextSource

_TEXT_DIGITS = 24

Position = tuple[int, int]
"""A count of sentences, or of ready pairs, on each side."""
StoredPairs = Callable[[int], Iterable[Pair]]
"""Streams a document's pairs from the given one on."""
SplitTexts = tuple[list[InputSentence], list[InputSentence]]


@dataclass(frozen=True)
class ReadyRows:
    read_from: Callable[[int], Iterable[InputRow]]
    """Streams the rows from the given one on, including those that have one side."""
    may_move: bool
    """False if the file has word links, which tie its cells to their rows."""
    split_from: int | None
    uneven: DiglotError | None
    whole_rows: frozenset[str]


@dataclass(frozen=True)
class CheckedSource:
    languages: Languages
    content: ReadyRows | StoredPairs | SplitTexts | ComparableAligner
    size: Position
    digest: str = ""
    """Of the text alone, whatever its file's name, format or encoding."""
    options_digest: str = ""
    """Of anything else that affects the pairs: a dictionary, gold links, markup or times."""
    skipped: Sequence[Skipped] = ()

    @property
    def text_hash(self) -> str:
        return self.digest[:_TEXT_DIGITS]

    @property
    def content_hash(self) -> str:
        """The hash stored with the document: `text_hash`, then any hash of the options."""
        with_options = (self.text_hash + self.options_digest)[: len(self.digest)]
        return with_options if self.options_digest else self.digest

    @property
    def duplicate_prefix(self) -> str:
        """If a stored content hash starts with this, the source would add nothing new."""
        return self.content_hash if self.options_digest else self.text_hash

    @property
    def unit(self) -> str:
        return "sentences" if isinstance(self.content, tuple | ComparableAligner) else "pairs"

    def still_skipped(self, moved: Iterable[str]) -> list[Skipped]:
        """The skipped rows, without those whose one side found its partner in another row."""
        mended = set(moved)
        return [row for row in self.skipped if not (row.half and row.place in mended)]

    def units_before(self, position: Position) -> int:
        return position[0] if self.unit == "pairs" else sum(position)


def read(source: Source) -> CheckedSource:
    """Reads the whole source once, so that a fault at its end costs no model time."""
    both = languages(source.langs)
    if isinstance(source, PairSource):
        return _read_rows(source, both)
    if isinstance(source, ComparableSource):
        aligner, digest = ComparableAligner(source), _text_digest(map("".join, source.files))
        options = blake2b(encode(sorted(source.entries))).hexdigest()
        return CheckedSource(both, aligner, aligner.size, digest, options)
    left, right = sentences_of(source, both)
    marked = [each for each in source.structures if each and (each.blocks or each.notes)]
    declared = [*marked, *filter(None, source.cues)]
    options = blake2b(encode(declared)).hexdigest() if declared else ""
    size, digest = (len(left), len(right)), _text_digest(source.texts)
    return CheckedSource(both, (left, right), size, digest, options, source.skipped)


def sentences_of(source: TextSource, both: Languages) -> SplitTexts:
    sides = zip(source.texts, both, source.structures, source.cues, strict=True)
    left, right = (
        split_cues(cues, language) if cues else split_text(text, language, structure)
        for text, language, structure, cues in sides
    )
    return left, right


def _text_digest(texts: Iterable[str]) -> str:
    return blake2b(encode(["".join(text.split()) for text in texts]), digest_size=16).hexdigest()


def _read_rows(source: PairSource, both: Languages) -> CheckedSource:
    count, texts, links, options = 0, blake2b(digest_size=16), blake2b(), ""
    skipped = []
    for row in _checked_rows(source, both):
        if isinstance(row, Skipped):
            skipped.append(row)
            continue
        texts.update(encode(row.texts))
        count += 1
        if row.gold:
            links.update(encode(gold_links(row.gold)))
            options = links.hexdigest()
    if not count:
        cause = InputError(" %(cause)s.", cause=skipped[0].in_full()) if skipped else ""
        raise InputError(
            "“%(title)s” holds no pair that can be added.%(cause)s",
            title=source.metadata.title,
            cause=cause,
        )

    def rows_from(start: int) -> Iterator[InputRow]:
        return islice(filter(None, map(_as_row, _checked_rows(source, both))), start, None)

    rows = ReadyRows(rows_from, not options, source.split_from, source.uneven, source.whole_rows)
    count += sum(map(bool, map(_as_row, skipped)))
    return CheckedSource(both, rows, (count, count), texts.hexdigest(), options, skipped)


def _as_row(row: InputRow | Skipped) -> InputRow | None:
    if isinstance(row, InputRow):
        return row
    return (
        InputRow(row.half, row.place) if row.half and len("".join(row.half)) <= MAX_TOKENS else None
    )


def _checked_rows(source: PairSource, both: Languages) -> Iterator[InputRow | Skipped]:
    too_long = InputError("a side has more than %(limit)s words", limit=f"{MAX_TOKENS:,}")
    for row in source.rows():
        is_over = isinstance(row, InputRow) and _is_too_long(row, both)
        yield Skipped.because(row.place, too_long) if is_over else row


def _is_too_long(row: InputRow, both: Languages) -> bool:
    if row.gold is None or max(map(len, row.texts)) <= MAX_TOKENS:
        return is_too_long(row.texts, both)
    return any(len(side.tokens) > MAX_TOKENS for side in analyse_row(row, both))
