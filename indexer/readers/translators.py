"""Finds the columns of a table that holds one original and several translations of it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import primary
from diglot_core.readers.tags import ALSO_HEADINGS, language_named, short_tag
from diglot_core.readers.units import Label
from indexer.readers import scripts
from indexer.readers.formats.headers import field_of, is_original, role_of, without_role
from indexer.readers.formats.tables import Table
from indexer.readers.identification import identify
from indexer.readers.pairs import sample_labels
from indexer.readers.sides import ExpectedLangs

_SAMPLE_ROWS = 1000
_NOTES = re.compile(
    r"\b(?:notes?|comments?|remarks?|status|context|pinyin|doc|document|chapter|topic|speaker)\b"
    r"|примечани|коммент|заметк|статус|контекст|пиньин|транскрип|глава|тема|备注|備註|注释|註釋|说明|拼音"
)
_PARTS = re.compile(r"\s*(?:[()（）\[\]:：_,]|\s[-–—]\s)\s*")


class Columns(NamedTuple):
    labels: tuple[Label, Label] | None = None
    """None where the table has just two sides, which need no choosing."""
    translator: str = ""


def columns_of(table: Table, expected: ExpectedLangs, wanted: Sequence[str]) -> list[Columns]:
    """Returns the columns of each document. `wanted` is the value of --columns."""
    if len(table.labels) <= 2 and not wanted:
        return [Columns()]
    samples = sample_labels(islice(table.units(), _SAMPLE_ROWS))
    chosen = list(dict.fromkeys(_named(table, name) for name in wanted))
    found = _translations(_candidates(samples, expected) if table.header else {}, expected)
    if chosen and not (found and set(chosen) < {found[0], *found[1]} and set(chosen) != {found[0]}):
        found = _chosen(table, chosen, samples, expected)
    elif found and chosen:
        return [_columns(table, found[0], each) for each in found[1] if each in chosen]
    if not found or (len(found[1]) == 1 and not chosen):
        return [Columns()]
    is_named = len(found[1]) > 1
    return [_columns(table, found[0], each, is_named=is_named) for each in found[1]]


def _columns(
    table: Table, original: Label, translation: Label, *, is_named: bool = True
) -> Columns:
    heading = table.heading(translation)
    parts = [without_role(part) for part in _PARTS.split(heading) if not language_named(part)]
    name = " ".join(
        part for part in parts if scripts.has_letters(part) and not language_named(part)
    )
    return Columns((original, translation), (name or heading) if is_named else "")


def _named(table: Table, name: str) -> Label:
    """Finds a column by its heading, its number or letter, or a part of its heading."""
    key, labels = name.strip().casefold(), table.labels
    for matches in (
        [label for label in labels if label.name == key],
        [la for la in labels if key in (str(la.position + 1), chr(ord("a") + la.position))],
        [label for label in labels if key in label.name],
    ):
        if len(matches) == 1:
            return matches[0]
    listed = ", ".join(f"{label.position + 1} ({table.heading(label)})" for label in labels)
    raise InputError(
        "%(name)s: --columns names %(column)s, but its columns are %(listed)s.",
        name=table.name,
        column=repr(name),
        listed=listed,
    )


def _candidates(samples: Mapping[Label, str], expected: ExpectedLangs) -> dict[Label, str]:
    """Returns the language of each column that may hold the original or a translation."""
    worded = [
        label
        for label, sample in samples.items()
        if scripts.has_letters(sample)
        and label.name not in ALSO_HEADINGS
        and not _NOTES.search(label.name)
        and (label.is_side or not field_of(label.name))
    ]
    tagged = [label for label in worded if label.tag]
    headed = [la for la in worded if la.tag or la.is_side or role_of(la.name) is not None]
    if len({label.tag for label in tagged}) > 1:
        worded = tagged  # so "Source" or "Literal translation" beside them is a note
    elif len(headed) > 1:
        worded = headed
    tags = {label: _language(label, samples[label], expected) for label in worded}
    return {label: tag for label, tag in tags.items() if tag}


def _language(label: Label, sample: str, expected: ExpectedLangs) -> str | None:
    tag = short_tag(label.tag) if label.tag and scripts.fits(label.tag, sample) else None
    if not expected.pair:
        return tag or identify(sample) or scripts.guess(sample)
    fitting = {
        each.removesuffix("-x-simple") for each in expected.pair if scripts.fits(each, sample)
    }
    if tag or len(fitting) > 1:
        tag = tag or identify(sample)
        return tag if tag and primary(tag) in map(primary, fitting) else None
    return min(fitting, default=None)


def _translations(
    tags: Mapping[Label, str], expected: ExpectedLangs
) -> tuple[Label, list[Label]] | None:
    """Returns the original's column and the others, if all the others are in one language."""
    counts = Counter(tags.values())
    is_one_language = len({primary(tag) for tag in expected.pair or ()}) == 1
    if is_one_language and len(tags) > 1:
        original = next(filter(is_original, tags), next(iter(tags)))
    elif len(counts) == 2 and min(counts.values()) == 1:
        original = next(label for label, tag in tags.items() if counts[tag] == 1)
    else:
        return None
    others = [label for label in tags if label != original]
    # zh-CN beside zh-TW is one translation in two spellings.
    is_variants = len({label.tag for label in others if label.tag}) > 1
    return None if is_variants else (original, others)


def _chosen(
    table: Table, chosen: list[Label], samples: Mapping[Label, str], expected: ExpectedLangs
) -> tuple[Label, list[Label]]:
    if len(chosen) < 2:
        raise InputError(
            "%(name)s: name the original's column too, as in --columns 1,3.", name=table.name
        )
    tags = {label: _language(label, samples.get(label, ""), expected) or "" for label in chosen}
    return (len(chosen) > 2 and _translations(tags, expected)) or (chosen[0], chosen[1:])
