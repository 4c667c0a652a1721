"""Turns a file's units into a source of pairs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import SIDES, Langs, Metadata
from diglot_core.readers import limits
from diglot_core.readers.units import Label, Unit
from indexer.readers import names
from indexer.readers.bitext import Bitext
from indexer.readers.cells import Fit, fit_of, is_error_value, unescaped
from indexer.readers.gold import parse_links
from indexer.readers.sides import ExpectedLangs, Sides, choose_sides
from indexer.sources import InputRow, PairSource, Skipped

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def pair_source(bitext: Bitext, expected: ExpectedLangs) -> PairSource:
    """Reads the file through once, so that a damaged one is refused before any work is done."""
    samples = sample_labels(bitext.units())
    for unit in () if samples else bitext.units():
        if isinstance(unit, Unit) and unit.problem:
            raise _no_pairs(Skipped(unit.place, unit.problem))
    sides = choose_sides(bitext.name, samples, bitext.hints, expected)
    order = list(samples)
    swapped = order.index(sides.labels[0][0]) > order.index(sides.labels[1][0])

    def rows() -> Iterator[InputRow | Skipped]:
        for unit in bitext.units():
            yield from [unit] if isinstance(unit, Skipped) else _rows(unit, sides, swapped)

    if not any(isinstance(row, InputRow) for row in rows()):
        *_, last = (row for row in rows() if isinstance(row, Skipped))
        raise _no_pairs(last)
    metadata = bitext.metadata or Metadata(names.title(bitext.file, sides.langs))
    left, right = (", ".join(label.name for label in side) for side in sides.labels)
    return PairSource(metadata, sides.langs, rows, columns=(left, right))


def sample_labels(units: Iterable[Unit | Skipped]) -> dict[Label, str]:
    """Samples each label's text from all through the file."""
    texts: dict[Label, list[str]] = {}
    counts: Counter[Label] = Counter()
    for unit in units:
        for label, text in unit.texts if isinstance(unit, Unit) else ():
            kept = texts.setdefault(label, [])
            if text and not text.isspace():
                counts[label] += 1
                if counts[label] >= len(kept) ** 3 // 1000:
                    is_noise = is_error_value(text.strip()) and text.strip()[0] not in "?\ufffd"
                    kept.append("" if is_noise else unescaped(text[:200]))
    return {label: "\n".join(kept) for label, kept in texts.items() if kept}


def within_limit(rows: Iterable[InputRow | Skipped]) -> Iterator[InputRow | Skipped]:
    for row in rows:
        if isinstance(row, InputRow) and max(map(len, row.texts)) > limits.SIDE_CHARACTERS:
            yield Skipped.because(
                row.place,
                InputError(
                    "a side is longer than %(limit)s characters", limit=limits.SIDE_CHARACTERS
                ),
            )
        else:
            yield row


def _no_pairs(example: Skipped) -> InputError:
    return InputError("%(cause)s, and no other row makes a pair either.", cause=example.in_full())


def _rows(unit: Unit, sides: Sides, swapped: bool) -> Iterator[InputRow | Skipped]:
    left, right = (_texts(unit, labels) for labels in sides.labels)
    if unit.problem:
        yield Skipped(unit.place, unit.problem)
    elif left and right:
        # A unit may offer several translations.
        for texts in [(left[0], text) for text in right] + [(text, right[0]) for text in left[1:]]:
            yield _row(unit, texts, sides.langs, swapped)
    elif left or right:
        half = "".join(left[:1]), "".join(right[:1])
        yield Skipped.because(
            unit.place, InputError("it has no %(lang)s text", lang=sides.langs[bool(left)]), half
        )
    elif any(text.strip() for _, text in unit.texts):
        yield Skipped(unit.place, "it has no text in either language")


def _texts(unit: Unit, labels: Iterable[Label]) -> list[str]:
    own = (text for label, text in unit.texts if label in labels)
    resolved = (unescaped(text, keep_tokens=bool(unit.links.strip())) for text in own)
    return list(dict.fromkeys(filter(None, (_UNSTORABLE.sub("", t).strip() for t in resolved))))


def _row(unit: Unit, texts: tuple[str, str], langs: Langs, swapped: bool) -> InputRow | Skipped:
    fits = [fit_of(texts, side, langs) for side in SIDES]
    if fits == [Fit.OPPOSITE, Fit.OPPOSITE]:
        texts, swapped, fits = (texts[1], texts[0]), not swapped, [Fit.OWN, Fit.OWN]
    for side in SIDES:
        half = ("", texts[1]) if side == 0 else (texts[0], "")
        if is_error_value(texts[side]):
            cause = InputError("its %(lang)s side is an error value, not text", lang=langs[side])
            return Skipped.because(unit.place, cause, half)
        if fits[side] is not Fit.OWN:
            found = (
                langs[1 - side] if fits[side] is Fit.OPPOSITE else InputError("another language")
            )
            cause = InputError("its %(lang)s side is in %(found)s", lang=langs[side], found=found)
            return Skipped.because(unit.place, cause, half)
    try:
        gold = parse_links(unit.links, texts, swapped=swapped) if unit.links.strip() else None
    except ValueError as error:
        return Skipped(unit.place, str(error))
    return InputRow(texts, unit.place, gold)
