"""Identifies a text's language by its words, where its script does not show it."""

from collections import Counter
from functools import cache
from typing import Any

from diglot_core.model.pairs import Langs, primary
from indexer.readers import scripts

_CHUNK, _CHUNKS = 300, 20
_FEWEST_WORDS = 12
_LEAST_LEAD = 20
"""How many times likelier one order of two languages must be than the other."""
_LIKELY, _UNLIKELY = 0.8, 0.01


def identify(sample: str) -> str | None:
    """Returns the text's language, or None unless that is plain."""
    if scripts.shows_language(sample):
        return scripts.guess(sample)
    if len(sample.split()) < _FEWEST_WORDS:
        return None
    ((tag, chance),) = chances(sample).most_common(1)
    return tag if chance > _LIKELY and tag != "zxx" else None


def other_language(tag: str, sample: str, fewest_words: int = _FEWEST_WORDS) -> str | None:
    """Returns the language that a text is plainly in, if that is not the one that it should be."""
    tag = tag.removesuffix("-x-simple")
    if len(sample.split(None, fewest_words)) < fewest_words or scripts.shows_language(sample):
        return None
    found = chances(sample)
    ((best, chance),) = found.most_common(1)
    is_other = tag in found and found[tag] < _UNLIKELY and chance > _LIKELY and best != "zxx"
    return best if is_other else None


def order_by_words(langs: Langs, samples: tuple[str, str]) -> Langs | None:
    """The languages in the texts' order, or None unless the words of both texts show it."""
    first, second = (lead(sample, langs) for sample in samples)
    if min(first, 1 / second) > 2 and first / second > _LEAST_LEAD:
        return langs
    return langs[::-1] if min(1 / first, second) > 2 and second / first > _LEAST_LEAD else None


def lead(text: str, langs: Langs) -> float:
    """How many times likelier the text is in the first language. 1 if one of them is unknown."""
    first, second = map(primary, langs)
    found = chances(text) if first != second else Counter()
    return (found[first] + 1e-9) / (found[second] + 1e-9) if {first, second} <= set(found) else 1


def chances(sample: str) -> Counter[str]:
    """The probability of each known language, averaged over pieces from all through the text."""
    starts = range(0, max(len(sample) - _CHUNK // 2, 1), max(_CHUNK, len(sample) // _CHUNKS))
    total: Counter[str] = Counter()
    for start in starts:
        ranked = _identifier().rank(sample[start : start + _CHUNK])
        total.update({tag: chance / len(starts) for tag, chance in ranked})
    return total


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
