"""Whether two different words share a root, going by their spelling."""

import re
from functools import lru_cache
from os.path import commonprefix

from diglot_core.languages import Language
from diglot_core.languages.base import CACHED_WORDS
from diglot_core.model.pairs import primary

_PREFIX = (
    "без|бес|в|во|вз|вс|воз|вос|вы|до|за|из|ис|изо|на|над|не|недо|о|об|обо|от|ото|пере|по|под|подо|"
    "пол|полу|пра|пре|пред|при|про|раз|рас|разо|роз|с|со|у"
)
_SUFFIX = (
    "[еио]к|[еи]ц|[кн]|[еио]чк|[аеиоуыю]шк|[ео]нь?к|[еи]?[чщ]ик|ищ|ник|ниц|[еи]?ск|е?ств|[ео]ст|от|"
    "[ео]в|[ео]ват|[аеиоя]нн?|[еи]вич|евн|ич|лив|чив|ив|ист|аст|[аеия]?тел|[аеия]?л|[иы]ва|[аеия]?ва|"
    "ова|ну|изн|[аяуюе][щш]|чат|[ае]ч|у[хш]|ир|[аеия]т"
)
_ENDING = "(?:[аеиоуыя]?т[ьи]?|ч)(?:с[ья])?|[аеиоуыэюяй]{0,2}|[ео]м|[аиыя]м?[их]?"
_PREFIXES = re.compile(f"(?:{_PREFIX}){{0,2}}")
_TAIL = re.compile(f"(?:{_SUFFIX}){{0,3}}(?:{_ENDING})")
_ALTERNATING = str.maketrans("чцжшщ", "ккгхт")
_FLEETING = re.compile("[ео](?=[клнр]$)")
"""The vowel that куколка has and кукла lacks."""
_SHORTEST_RUSSIAN, _SHORTEST, _LONGEST_PREFIXES, _LONGEST = 3, 4, 7, 40


def share_root(first: str, second: str, language: Language) -> bool:
    """Compares two folded lemmas. True for звать and позвать, quick and quickly, 房子 and 房屋."""
    start = len(commonprefix([first, second]))  # noqa: RUF071 - letters, not a path
    if primary(language.tag) == "ru":
        return start > _LONGEST_PREFIXES or bool(_russian_roots(first) & _russian_roots(second))
    if not language.spaced:
        return not set(_pieces(first)).isdisjoint(_pieces(second))
    shorter, longer = sorted((first, second), key=len)
    same = len(shorter) if shorter in longer else start
    return same >= max(_SHORTEST, 0.6 * len(shorter))


def _pieces(word: str) -> list[str]:
    """Tibetan's syllables, or Chinese characters."""
    return list(filter(None, word.split("་"))) if "\u0f00" <= word[:1] <= "\u0fff" else list(word)


@lru_cache(CACHED_WORDS)
def _russian_roots(word: str) -> frozenset[str]:
    """Every root that remains once known prefixes and suffixes are taken off."""
    roots = set()
    for part in re.sub("[ъь]", "", word[:_LONGEST]).split("-"):
        starts = [at for at in range(len(part)) if _PREFIXES.fullmatch(part, 0, at)]
        ends = [at for at in range(len(part) + 1) if _TAIL.fullmatch(part, at)]
        for start, root in ((start, part[start:end]) for start in starts for end in ends):
            is_suffix = start and len(root) <= _SHORTEST and _TAIL.fullmatch(root)
            if root and (root == part or not (is_suffix or _PREFIXES.fullmatch(root))):
                steady = root[:-1] + root[-1].translate(_ALTERNATING)
                roots |= {steady, _FLEETING.sub("", steady)}
    return frozenset(root for root in roots if len(root) >= _SHORTEST_RUSSIAN)
