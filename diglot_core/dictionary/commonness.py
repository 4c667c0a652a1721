"""How common a word is in its language at large. A dictionary prefers 厨师 to 炊事员."""

from diglot_core.dictionary.context.vectors import general
from diglot_core.languages import Language
from diglot_core.model.pairs import primary

RARE, USUAL = 2.0, 4.0
_LISTED_LANGUAGES = "ru", "zh"


def commonness(word: str, language: Language) -> float:
    """On the Zipf scale. Names, and words of a language with no frequency list, are USUAL."""
    if primary(language.tag) not in _LISTED_LANGUAGES or word[:1].isupper():
        return USUAL
    known = general()
    rows = [known.rows.get(each) for each in language.fold(word).split()]
    rarest = min((RARE if row is None else known.frequencies[row] for row in rows), default=RARE)
    return max(RARE, rarest - (len(rows) > 1))
