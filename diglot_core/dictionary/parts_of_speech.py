"""Checks a tagger's guess at a headword's part of speech against its translations."""

from collections.abc import Sequence

from diglot_core.languages import Language
from diglot_core.model.schemas import Translation

_COMPARED = 12
_CONTRARY_SHARE = 0.9


def fits_translations(
    pos: str, translations: Sequence[Translation], language: Language, target: Language
) -> bool:
    """False if nine tenths of them contradict it, as when jieba takes 谢谢 for a name."""

    def is_contrary(text: str) -> bool:
        if pos == "PROPN":
            return text.islower()
        return target.readings(text.partition(" ")[0])[0].pos in ("NOUN", "PROPN")

    if not language.guesses_parts_of_speech or pos not in ("PROPN", "VERB", "ADJ", "ADV"):
        return True
    first = translations[:_COMPARED]
    contrary = sum(each.count for each in first if is_contrary(each.text))
    return contrary <= _CONTRARY_SHARE * sum(each.count for each in first)
