"""pymorphy3, loaded once."""

from collections.abc import Sequence
from functools import cache, lru_cache

from pymorphy3 import MorphAnalyzer
from pymorphy3.analyzer import Parse

_MAIN_CASES = {"gen2": "gent", "acc2": "accs", "loc2": "loct"}


@cache
def analyser() -> MorphAnalyzer:
    return MorphAnalyzer()


@lru_cache(1 << 16)
def tags_of(form: str, lemma: str | None = None) -> list[frozenset[str]]:
    """The tags of each reading of a form, or of those with this lemma, likeliest first."""
    return [
        frozenset(_MAIN_CASES.get(tag, tag) for tag in parse.tag.grammemes)
        for parse in analyser().parse(form)
        if lemma is None or _plain(parse.normal_form) == _plain(lemma)
    ]


def has_statistics(parses: Sequence[Parse]) -> bool:
    """Whether the analyser's training text had the form. If not, its readings all score alike."""
    return len({parse.score for parse in parses}) > 1


def _plain(word: str) -> str:
    return word.lower().replace("ё", "е")
