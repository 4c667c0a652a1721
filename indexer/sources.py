"""What the readers hand to the pipeline: one source for each document."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Self

from diglot_core.model.errors import DiglotError
from diglot_core.model.pairs import Langs, Metadata
from indexer.structure import Structure

_NO_DETAILS = Metadata("")


@dataclass(frozen=True, slots=True)
class GoldLinks:
    """Links supplied with a pair, as indices of its space-separated tokens, from 0."""

    sure: frozenset[tuple[int, int]] = frozenset()
    possible: frozenset[tuple[int, int]] = frozenset()


@dataclass(frozen=True, slots=True)
class InputRow:
    texts: tuple[str, str]
    """Never empty, and in the order of the source's languages."""
    place: str
    """For messages: "pairs.tsv, line 12"."""
    gold: GoldLinks | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    place: str
    reason: str
    """Worded alike for every row with the same fault, so that a summary can count them."""
    half: tuple[str, str] | None = None
    """A row's texts if it has one side, which after a slip may belong to a neighbour."""
    error: DiglotError | None = field(default=None, compare=False)
    """The reason in a form that can be translated, if it has values in it."""

    @classmethod
    def because(cls, place: str, error: DiglotError, half: tuple[str, str] | None = None) -> Self:
        return cls(place, str(error), half, error)

    @property
    def cause(self) -> DiglotError:
        message = self.reason
        return self.error or DiglotError(message)

    def in_full(self) -> DiglotError:
        return DiglotError("%(name)s: %(cause)s", name=self.place, cause=self.cause)


@dataclass(frozen=True, slots=True)
class Cue:
    """One subtitle, shown from `start` to `end`, in seconds. Its text may have several lines."""

    start: float
    end: float
    text: str


@dataclass(frozen=True)
class _Described:
    metadata: Metadata
    langs: Langs
    _: KW_ONLY
    origin: str = ""
    """A hash of the file's path, by which `--replace` finds the document."""
    details: Metadata = _NO_DETAILS
    """Metadata given by the user or a manifest, as opposed to that guessed from the file."""
    format: str = ""
    """How the file was understood, for --dry-run."""
    columns: tuple[str, str] = ("", "")
    """The column, key or file that each side is read from."""


@dataclass(frozen=True)
class PairSource(_Described):
    """Sentences that are already paired."""

    rows: Callable[[], Iterator[InputRow | Skipped]]
    """Reads from the start on each call, so that a large file is never held whole."""
    split_from: int | None = None
    """A row with this many sentences on each side is paired sentence by sentence."""
    uneven: DiglotError | None = None
    """If two files differ in length: the error to raise unless a slip explains it."""
    whole_rows: frozenset[str] = frozenset()
    """The hashes of rows that are never split."""


@dataclass(frozen=True)
class TextSource(_Described):
    """A text and its translation, whose sentences are still to be paired."""

    texts: tuple[str, str]
    """Plain text with \\n for line ends. It may be hard-wrapped."""
    skipped: Sequence[Skipped] = ()
    cues: tuple[Sequence[Cue], Sequence[Cue]] = ((), ())
    """For a side that is subtitles: the same text, with its times."""
    table: PairSource | None = field(default=None, kw_only=True)
    """The table of paragraphs that the texts were read from, if they were."""
    structures: tuple[Structure | None, Structure | None] = field(
        default=(None, None), kw_only=True
    )


Entries = Sequence[tuple[str, str]]
"""A user's dictionary, in the order of a source's languages."""


@dataclass(frozen=True)
class ComparableSource(_Described):
    """Texts that translate each other only in part, and in any order."""

    files: tuple[Sequence[str], Sequence[str]]
    """For each side, the plain text of each of its files."""
    entries: Entries = ()

    def mirrored(self) -> "ComparableSource":
        entries = [entry[::-1] for entry in self.entries]
        return ComparableSource(self.metadata, self.langs[::-1], self.files[::-1], entries)


Source = PairSource | TextSource | ComparableSource
