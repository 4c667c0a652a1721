"""Turns a file's units into a source of pairs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Langs, Metadata
from indexer.readers import limits, names, scripts
from indexer.readers.gold import parse_links
from indexer.readers.sides import ExpectedLangs, Sides, choose_sides
from indexer.readers.units import Bitext, Label, Unit
from indexer.sources import InputRow, PairSource, Skipped

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def pair_source(bitext: Bitext, expected: ExpectedLangs) -> PairSource:
    """Reads the file through once, so that a damaged one is refused before any work is done."""
    samples = _samples(bitext.units())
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
    return PairSource(metadata, sides.langs, rows)


def _no_pairs(example: Skipped) -> InputError:
    return InputError(f"{example.place}: {example.reason}, and no other row makes a pair either.")


def _samples(units: Iterable[Unit | Skipped]) -> dict[Label, str]:
    """Samples each label's text from all through the file."""
    texts: dict[Label, list[str]] = {}
    counts: Counter[Label] = Counter()
    for unit in units:
        for label, text in unit.texts if isinstance(unit, Unit) else ():
            kept = texts.setdefault(label, [])
            if text and not text.isspace():
                counts[label] += 1
                if counts[label] >= len(kept) ** 3 // 1000:
                    kept.append(text[:200])
    return {label: "\n".join(kept) for label, kept in texts.items() if kept}


def _rows(unit: Unit, sides: Sides, swapped: bool) -> Iterator[InputRow | Skipped]:
    left, right = (_texts(unit, labels) for labels in sides.labels)
    if unit.problem:
        yield Skipped(unit.place, unit.problem)
    elif left and right:
        # A unit may offer several translations.
        for texts in [(left[0], text) for text in right] + [(text, right[0]) for text in left[1:]]:
            yield _row(unit, texts, sides.langs, swapped)
    elif left or right:
        yield Skipped(unit.place, f"it has no {sides.langs[bool(left)]} text")
    elif any(text.strip() for _, text in unit.texts):
        yield Skipped(unit.place, "it has no text in either language")


def _texts(unit: Unit, labels: Iterable[Label]) -> list[str]:
    cleaned = (_UNSTORABLE.sub("", text).strip() for label, text in unit.texts if label in labels)
    return list(dict.fromkeys(filter(None, cleaned)))


def _row(unit: Unit, texts: tuple[str, str], langs: Langs, swapped: bool) -> InputRow | Skipped:
    if max(map(len, texts)) > limits.SIDE_CHARACTERS:
        return Skipped(unit.place, f"a side is longer than {limits.SIDE_CHARACTERS} characters")
    misplaced = [_is_in_other(texts[side], langs[side], langs[1 - side]) for side in (0, 1)]
    if all(misplaced):
        texts, swapped = (texts[1], texts[0]), not swapped
    elif any(misplaced):
        side = misplaced.index(True)
        # Names and numbers in Latin letters stand untranslated in any language.
        if not scripts.fits(langs[1 - side], "a"):
            return Skipped(unit.place, f"its {langs[side]} side is in {langs[1 - side]}")
    try:
        gold = parse_links(unit.links, texts, swapped=swapped) if unit.links.strip() else None
    except ValueError as error:
        return Skipped(unit.place, str(error))
    return InputRow(texts, unit.place, gold)


def _is_in_other(text: str, tag: str, other_tag: str) -> bool:
    own, other = scripts.own_letters(tag), scripts.own_letters(other_tag)
    return bool(own and other and not own.search(text) and other.search(text))
