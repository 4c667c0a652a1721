"""A key that is the same for the spellings of a Russian word that sound alike."""

import re
from itertools import product

_ALIKE = "оа", "еияэ", "бп", "вфг", "гк", "дт", "зс", "жш"
"""Unstressed vowels merge, and a consonant takes its voice from the next one."""
_VOWELS = str.maketrans("оеяэыю", "аииииу", "ьъ")
_DEVOICED = str.maketrans("бвгдзж", "пфктсш")
_CLUSTERS = {"тс": "ц", "сч": "щ", "шч": "щ", "стн": "сн", "стл": "сл", "лнц": "нц", "ртц": "рц"}
_CLUSTERS |= {"фств": "ств", "чт": "шт", "чн": "шн", "уйс": "ус"}
_CLUSTER = re.compile("|".join(_CLUSTERS))
_BEFORE_CONSONANT = re.compile("[бвгдзж](?![аиулмнр])")


def by_ear(word: str) -> str:
    """Takes a word in lower case."""
    word = re.sub("(?<=[оаеи])г(?=[оа]$)|(?<=^с[еи])г(?=одн)", "в", word).translate(_VOWELS)
    word = _BEFORE_CONSONANT.sub(lambda found: found[0].translate(_DEVOICED), word)
    return re.sub(r"(.)\1+", r"\1", _CLUSTER.sub(lambda found: _CLUSTERS[found[0]], word))


def starts_by_ear(word: str) -> list[str]:
    """The first three letters of the spellings that may sound like this one."""
    options = (next((group for group in _ALIKE if letter in group), letter) for letter in word[:3])
    starts = ["".join(letters) for letters in product(*options)]
    return starts + [f"сч{start[1]}" for start in starts if start[0] == "щ"]
