"""Tibetan spelling: syllables, and the particles that are written into them."""

import unicodedata
from functools import lru_cache

import regex

from diglot_core.languages.base import CACHED_WORDS
from diglot_core.languages.folding import INVISIBLE

TSHEG = "་"
"""The dot after a syllable."""
TSHEGS = "་༌"
"""The ordinary tsheg and the non-breaking one."""
SHADS = "།༎༏༐༑༒༔༈"

_LETTER = r"\u0f00\u0f40-\u0f6c\u0f88-\u0f8c"
_VOWEL = r"\u0f71-\u0f7d\u0f80\u0f81"
_SUBJOINED = r"\u0f8d-\u0fbc"
_MARK = rf"{_VOWEL}{_SUBJOINED}\u0f35\u0f37\u0f39\u0f7e\u0f82-\u0f84\u0f86\u0f87"
LETTER = regex.compile(f"[{_LETTER}]")
# A visarga ends its syllable, and takes no tsheg.
SYLLABLE = regex.compile(rf"[{_LETTER}](?:[{INVISIBLE}]*[{_LETTER}{_MARK}])*+ཿ?")
RUN = regex.compile(
    rf"{SYLLABLE.pattern}(?:(?:[{TSHEGS}][{TSHEGS}{INVISIBLE}\r\n]*|(?<=ཿ)){SYLLABLE.pattern})*+"
)
"""Syllables that nothing but tshegs divide."""

_UNSEEN = regex.compile(rf"[{INVISIBLE}\u0f35\u0f37]")
"""The last two underline a syllable."""
_VOWEL_TOO_SOON = regex.compile(rf"([{_VOWEL}]{{1,3}})([{_SUBJOINED}]+)")
_VOWEL_TWICE = regex.compile(rf"([{_VOWEL}])\1+")
_VARIANTS = str.maketrans(
    {"ༀ": "ཨོཾ", "ཪ": "ར"} | {chr(0x0F20 + digit): str(digit) for digit in range(10)}
)

_SURE_PARTICLE = regex.compile("(?<=.)(?:འི|འོ|འང|འམ){1,2}$")
_OPEN = regex.compile(
    rf"(?:ག(?=[ཅཉཏདནཙཞཟཡཤས])|ད(?=[ཀགངཔབམ])|བ(?=[ཀགཅཏདཙཞཟཤསརལ])|མ(?=[ཁགངཆཇཉཐདནཚཛ])"
    rf"|འ(?=[ཁགཆཇཐདཕབཚཛ]))?[{_LETTER}][{_SUBJOINED}]*[{_VOWEL}]*(?:འུ)?"
)
"""A prefix, a stack and a vowel, with no letter after them."""
_LOST_ACHUNG = regex.compile(f"[གདབམའ][{_LETTER}]")


def normalise(text: str) -> str:
    """Gives one encoding to spellings that look the same."""
    text = _VOWEL_TOO_SOON.sub(r"\2\1", _UNSEEN.sub("", text).translate(_VARIANTS))
    return _VOWEL_TWICE.sub(r"\1", unicodedata.normalize("NFKC", text))


@lru_cache(CACHED_WORDS)
def without_particle(syllable: str) -> tuple[str, str]:
    """Splits off a possible particle: པོ and ས for པོས. It also splits stems such as ཆོས."""
    found = _SURE_PARTICLE.search(syllable)
    stem = syllable[: found.start() if found else -1]
    if not found and not (syllable.endswith(("ས", "ར")) and _OPEN.fullmatch(stem)):
        return syllable, ""
    # The particle takes the place of a final འ: མཐའ, མཐར.
    return stem + "འ" * bool(_LOST_ACHUNG.fullmatch(stem)), syllable[len(stem) :]


@lru_cache(CACHED_WORDS)
def syllable_key(written: str) -> str:
    """The search key of a syllable. A final ས or ར stays, since many stems end in one."""
    syllable = normalise(written)
    stem, particle = without_particle(syllable)
    return stem if len(particle) > 1 else syllable


def with_particle(stem: str, particle: str) -> str | None:
    """Joins a particle to a stem. None for a closed syllable, which takes it separately."""
    joined = (stem.removesuffix("འ") if len(stem) > 1 else stem) + particle
    return joined if without_particle(joined) == (stem, particle) else None
