"""Turns the spelling from before 1918 into today's, and mends words typed in Latin look-alikes."""

from collections.abc import Callable, Iterator

import regex

from diglot_core.languages.folding import TO_CYRILLIC

OLD_LETTERS = str.maketrans("ѣѢіІѳѲѵѴ", "еЕиИфФиИ")
_SUSPECT = regex.compile(
    r"[ѣіѳѵa-z]|ъ\b|(?:[ая]го|[ыи]я)(?:ся)?\b|\bея\b|(?:[бр]ез|р[ао]з|из|во?з|низ)[кпстфхцчшщ]",
    regex.IGNORECASE,
)
"""Lets most words through untouched, without a look in the dictionary."""
_WORD = regex.compile(r"\p{L}+")
_FINAL_HARD_SIGN = regex.compile(r"(?i)(?<=[бвгджзклмнпрстфхцчшщ])ъ$")
_OLD_WORDS = {"онѣ": "они", "однѣ": "одни", "однѣх": "одних", "однѣм": "одним"} | {
    "однѣми": "одними",
    "ея": "её",
    "нея": "неё",
}
_OLD_ENDINGS = {"аго": ("ого", "его"), "яго": ("его",), "ыя": ("ые",), "ия": ("ие",)}
_OLD_ENDING = regex.compile(rf"({'|'.join(_OLD_ENDINGS)})(?:ся)?$")
_OLD_PREFIX = regex.compile(
    r"(?<=^(?:не|по|на|пере)?(?:бе|ра|ро|и|во|в|ни|че?ре))з(?=[кпстфхцчшщ])"
)
_LATIN_WORD = regex.compile("[aceopxyABCEHKMOPTX]+")


def modern(text: str, is_known: Callable[[str], bool]) -> str:
    """Хлѣбъ becomes Хлеб. An ending or a prefix changes only to make an unknown word known."""
    if not _SUSPECT.search(text):
        return text
    return _WORD.sub(lambda found: _modern_word(found[0], is_known), text)


def _modern_word(word: str, is_known: Callable[[str], bool]) -> str:
    if _LATIN_WORD.fullmatch(word):
        # Scanning gives Latin letters for с, ее or Все. Capitals and x are meant: витамин C.
        cyrillic = word.translate(TO_CYRILLIC)
        is_word = not word.isupper() and word not in ("x", "e", "p") and is_known(cyrillic)
        return cyrillic if is_word else word
    word = _FINAL_HARD_SIGN.sub("", word)
    if found := _OLD_WORDS.get(word.lower()):
        return _cased_like(word, found)
    word = word.translate(OLD_LETTERS)
    found = next(filter(is_known, _spellings(word.lower())), word.lower())
    return word if found == word.lower() else _cased_like(word, found)


def _spellings(word: str) -> Iterator[str]:
    for each in dict.fromkeys([word, _OLD_PREFIX.sub("с", word)]):
        yield each
        if found := _OLD_ENDING.search(each):
            for ending in _OLD_ENDINGS[found[1]]:
                yield each[: found.start()] + ending + each[found.end(1) :]


def _cased_like(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model[0].isupper() else word
