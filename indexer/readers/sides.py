"""Chooses which of a file's columns are the two sides, and what language each is in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Langs, primary
from diglot_core.readers.files import NotDocumentError
from diglot_core.readers.tags import ALSO_HEADINGS, short_tag, side_tags
from diglot_core.readers.units import Label
from indexer.readers import scripts
from indexer.readers.cells import is_lost
from indexer.readers.formats.headers import is_original
from indexer.readers.identification import identify, order_by_words, other_language

Hints = tuple[str | None, str | None]


@dataclass(frozen=True)
class ExpectedLangs:
    """The languages that the user and the corpus ask for."""

    langs: Langs | None = None
    corpus_langs: Langs | None = None

    def __post_init__(self) -> None:
        if self.langs and self.corpus_langs and set(self.langs) != set(self.corpus_langs):
            raise _mismatch_error(InputError("--langs names"), self.langs, self)

    @property
    def pair(self) -> Langs | None:
        return self.langs or self.corpus_langs


class Sides(NamedTuple):
    langs: Langs
    labels: tuple[Sequence[Label], Sequence[Label]]
    """Each side's labels. There are several where a file has both zh-CN and zh-TW."""


def choose_sides(
    name: str, samples: Mapping[Label, str], hints: Hints, expected: ExpectedLangs
) -> Sides:
    """Chooses the sides from `samples`, which has some text of each label in the file's order."""
    lost = [label for label, sample in samples.items() if is_lost(sample)]
    kept = {label: sample for label, sample in samples.items() if label not in lost}
    try:
        return _sides(name, kept, hints, expected)
    except InputError:
        if not lost:
            raise
    raise InputError(
        "%(name)s: the text of %(column)s is all question marks, as it was saved in an encoding "
        "that lacks its letters. Save the original as UTF-8: in Excel, as XLSX or “CSV UTF-8”.",
        name=name,
        column=lost[0].name,
    )


def _sides(name: str, samples: Mapping[Label, str], hints: Hints, expected: ExpectedLangs) -> Sides:
    labels, claims = _by_tag(name, samples, expected) or _by_elimination(name, samples, expected)
    first, second = ("\n".join(samples[label] for label in side) for side in labels)
    if not any(claims):
        claims = _by_role(labels, expected) or _plausible_hints(hints, (first, second), expected)
    langs = _resolve_langs(name, claims, (first, second), expected)
    for tag, sample in zip(langs, (first, second), strict=True):
        if found := other_language(tag, sample):
            raise InputError(
                "%(name)s: %(sample)s is in %(found)s, and not in %(tag)s. Check its language "
                "labels, --langs and the corpus's languages. For a dialect, give a tag such as "
                "%(tag)s-x-old.",
                name=name,
                sample=scripts.describe(sample),
                found=found,
                tag=tag,
            )
    if (expected.corpus_langs or expected.langs or langs) == langs:
        return Sides(langs, labels)
    return Sides((langs[1], langs[0]), (labels[1], labels[0]))


_Choice = tuple[tuple[list[Label], list[Label]], Hints]


def _by_tag(name: str, samples: Mapping[Label, str], expected: ExpectedLangs) -> _Choice | None:
    tags = {label: label.tag for label in samples if label.tag}
    if pair := expected.pair:
        first, second = (
            _versions([la for la in tags if _side_of(tags[la], pair) == side], side, samples)
            for side in pair
        )
        if first and second:
            return (first, second), pair
    tags = {label: tag for label, tag in tags.items() if label.name not in ALSO_HEADINGS} or tags
    languages = list(dict.fromkeys(map(short_tag, tags.values())))
    if len(languages) < 2:
        return None
    if pair:
        raise _mismatch_error(InputError("%(name)s: it holds", name=name), languages, expected)
    if len(languages) > 2:
        raise InputError(
            "%(name)s: it holds %(langs)s. Choose two with --langs.",
            name=name,
            langs=_listed(languages),
        )
    return _by_tag(name, samples, ExpectedLangs((languages[0], languages[1])))


def _side_of(tag: str, langs: Langs) -> str:
    """Returns the one of `langs` that a file's tag stands for, or else the tag itself."""
    kin = [lang for lang in langs if primary(lang) == primary(tag) and "-x-" not in tag]
    exact = [lang for lang in (tag, short_tag(tag)) if lang in langs]
    return next(iter(exact), kin[0] if len(kin) == 1 else tag)


def _versions(labels: list[Label], tag: str, samples: Mapping[Label, str]) -> list[Label]:
    """Drops columns such as "Chinese (notes)" or pinyin, if a plain "Chinese" one exists."""
    labels = [label for label in labels if scripts.fits(tag, samples[label])] or labels
    return [label for label in labels if not label.name.endswith((")", "）"))] or labels


def _by_elimination(name: str, samples: Mapping[Label, str], expected: ExpectedLangs) -> _Choice:
    def could_be_side(sample: str) -> bool:
        if expected.pair:
            return any(scripts.fits(tag, sample) for tag in expected.pair)
        return scripts.guess(sample) is not None

    worded = [label for label, sample in samples.items() if scripts.has_letters(sample)]
    headed = [label for label in worded if label.is_side or label.tag]
    for labels in (
        [label for label in headed if label.name not in ALSO_HEADINGS],
        worded,
        [label for label in worded if could_be_side(samples[label])],
        list(samples),
    ):
        if len(labels) == 2:
            first, second = labels
            return ([first], [second]), (first.tag, second.tag)
    if len(worded) > 2:
        raise InputError(
            "%(name)s: it is not clear which two columns hold the texts. Head them with their "
            "languages, such as ru and zh, or choose them with --columns.",
            name=name,
        )
    found = (
        InputError("only %(column)s has text", column=worded[0].name)
        if worded
        else InputError("it has no rows of text")
    )
    raise NotDocumentError(
        name, "%(found)s, so nothing is translated. Pairs need both sides.", found=found
    )


def _by_role(labels: tuple[list[Label], list[Label]], expected: ExpectedLangs) -> Hints | None:
    """Tells an original from its simplified text by headings such as "source" and "target"."""
    original, simple = expected.langs or sorted(expected.corpus_langs or ("", ""), key=len)
    roles = [is_original(side[0]) for side in labels]
    if simple != f"{original}-x-simple" or set(roles) != {True, False}:
        return None
    return (original, simple) if roles[0] else (simple, original)


def _plausible_hints(hints: Hints, samples: tuple[str, str], expected: ExpectedLangs) -> Hints:
    """Keeps the file names' language hints only if they agree with --langs or the script."""
    if expected.langs:
        first, second = (hint and _side_of(hint, expected.langs) for hint in hints)
        return (first, second) if {first, second} == set(expected.langs) else (None, None)
    if hints[0] == hints[1]:
        return None, None
    if all(hints) and not _all_fit(hints, samples) and _all_fit(hints[::-1], samples):
        return hints[::-1]
    first, second = (
        hint if hint and scripts.fits(hint, sample) else None
        for hint, sample in zip(hints, samples, strict=True)
    )
    return first, second


def _resolve_langs(
    name: str, claims: Hints, samples: tuple[str, str], expected: ExpectedLangs
) -> Langs:
    """Returns the languages of the two texts, in the texts' order."""
    shown = " and ".join(map(scripts.describe, samples))
    example = ",".join(expected.pair or ("en", "ru"))
    unclear = InputError(
        "%(name)s: it is not clear what languages %(shown)s are in. Name them in that order with "
        "--langs, such as --langs %(example)s.",
        name=name,
        shown=shown,
        example=example,
    )
    pair = expected.pair or _claimed_or_guessed(name, claims, samples)
    if pair is None:
        raise unclear
    orders = [pair, (pair[1], pair[0])]
    claimed = [order for order in orders if _agrees(claims, order)]
    if not claimed:
        raise _mismatch_error(
            InputError("%(name)s: it holds", name=name),
            [claim for claim in claims if claim],
            expected,
        )
    # The script overrules labels, which corrects swapped columns or files.
    fitting = [order for order in orders if _all_fit(order, samples)]
    if not fitting:
        raise InputError(
            "%(name)s: its texts, %(shown)s, are not written in the scripts of %(langs)s. Check "
            "its language labels, --langs, --encoding and the corpus's languages. For a "
            "transliteration, give a tag such as be-Latn with --langs.",
            name=name,
            shown=shown,
            langs=_listed(pair),
        )
    if len(fitting) > 1 and (by_words := order_by_words(pair, samples)):
        return by_words
    best = [order for order in fitting if order in claimed] or fitting
    if not expected.langs and (len(best) > 1 or _doubtful_russian(best[0], claims, samples)):
        raise unclear
    return best[0]


def _claimed_or_guessed(name: str, claims: Hints, samples: tuple[str, str]) -> Langs | None:
    first, second = (
        c or identify(sample) or scripts.guess(sample)
        for c, sample in zip(claims, samples, strict=True)
    )
    if first and first == second:
        raise InputError(
            "%(name)s: both sides are in %(tag)s. If that is meant, tell them apart: --langs "
            "%(tag)s,%(tag)s-x-simple.",
            name=name,
            tag=first,
        )
    return side_tags(first, second) if first and second else None


def _agrees(claims: Hints, langs: Langs) -> bool:
    if set(claims) == set(langs):
        return claims == langs
    return all(not c or primary(c) == primary(tag) for c, tag in zip(claims, langs, strict=True))


def _all_fit(claims: Hints, samples: tuple[str, str]) -> bool:
    return all(not c or scripts.fits(c, sample) for c, sample in zip(claims, samples, strict=True))


def _doubtful_russian(langs: Langs, claims: Hints, samples: tuple[str, str]) -> bool:
    """Whether a side is only assumed to be Russian, and has other Cyrillic letters."""
    return "ru" in set(langs) - set(claims) and scripts.is_other_cyrillic(
        samples[langs.index("ru")]
    )


def _listed(tags: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(tags[:-1]), tags[-1])))


def _mismatch_error(
    subject: InputError, found: Sequence[str], expected: ExpectedLangs
) -> InputError:
    if expected.corpus_langs:
        return InputError(
            "%(subject)s %(found)s, but the corpus is %(corpus)s. "
            "A corpus holds one pair of languages, so this needs another corpus.",
            subject=subject,
            found=_listed(found),
            corpus=_listed(expected.corpus_langs),
        ).in_terminal("Name its folder with --corpus.")
    return InputError(
        "%(subject)s %(found)s, but --langs names %(named)s. Correct --langs, or leave it out.",
        subject=subject,
        found=_listed(found),
        named=_listed(expected.langs or found),
    )
