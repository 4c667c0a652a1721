"""Marks Russian stress, if the optional silero-stress package is installed."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec

import regex
import torch
from msgspec.structs import replace

from diglot_core.languages import Language, Languages
from diglot_core.model.pairs import Pair, Side, primary

_VOWEL = regex.compile("[аеёиоуыэюя]", regex.IGNORECASE)
_MARKED_VOWEL = regex.compile(rf"(\+?)({_VOWEL.pattern})", regex.IGNORECASE)
_PLAIN_WORD = regex.compile("[а-яё]+", regex.IGNORECASE)


@cache
def _accentor() -> Callable[..., str] | None:
    if not find_spec("silero_stress"):
        return None
    # Loading it turns off gradients and all threads but one, for the whole process.
    threads = torch.get_num_threads()
    with torch.no_grad():
        from silero_stress import load_accentor

        accentor: Callable[..., str] = load_accentor()
    torch.set_num_threads(threads)
    return accentor


def with_stress(pair: Pair, languages: Languages) -> Pair:
    return replace(pair, sides=tuple(map(_stressed, pair.sides, languages)))


def _stressed(side: Side, language: Language) -> Side:
    """Marks stress from the whole sentence, which tells за́мок from замо́к."""
    accentor = _accentor() if primary(language.tag) == "ru" else None
    if accentor is None or not side.text:
        return side
    with torch.no_grad():
        marked = accentor(side.text.replace("+", " "), stress_single_vowel=False)
    vowels = [found.end() for found in _VOWEL.finditer(side.text)]
    marks = _MARKED_VOWEL.findall(marked)
    if len(marks) != len(vowels):
        return side
    # A stressed ё needs no mark, and е printed for ё would be misread with one.
    stressed = {
        end for end, (mark, vowel) in zip(vowels, marks, strict=True) if mark and vowel not in "ёЁ"
    }
    tokens = []
    for token in side.tokens:
        ends = stressed.intersection(range(token.start + 1, token.end + 1))
        is_known = len(ends) == 1 and _PLAIN_WORD.fullmatch(side.form(token))
        tokens.append(replace(token, stress=min(ends) - token.start) if is_known else token)
    return Side(side.text, tuple(tokens))
