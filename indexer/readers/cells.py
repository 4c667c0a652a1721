"""Cleans the text of a cell, and tells text from what programs write in its place."""

import html
import re
from enum import Enum, auto

import regex

from diglot_core.languages.letters import own_letters
from diglot_core.model.pairs import Langs, primary
from indexer.readers import scripts
from indexer.readers.identification import other_language

_ENTITY = re.compile(r"&(?:amp ?; ?)?(#\d{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,30}) ?;")
_JOINER = re.compile(r" ?@([-,./])@ ?")
_BREAK = re.compile(r"[ \t]?(?:<br\s*/?>|_x000[AD]_)+[ \t]?", re.IGNORECASE)
_ERROR_VALUE = regex.compile(
    r"#[\p{Lu}/0_]{2,14}[!?]|#(?:N/[AD]|Н/Д|NV)|Err:\d{3}|\(?(?:NULL|null)\)?|NaN|nan|N/A|<NA>|\\N"
    r"|undefined|[?\ufffd]{2}[?\ufffd\p{P}\s]*"
)
_LOST = re.compile(r"[?\ufffd]{2,}")
_LATIN_WORD = regex.compile(r"\p{Latin}[\p{Latin}\d]*")
_MOST_NAME_WORDS, _FEWEST_JUDGED_WORDS = 2, 5


class Fit(Enum):
    """What language a side is in."""

    OWN = auto()
    OPPOSITE = auto()
    THIRD = auto()


def unescaped(text: str, *, keep_tokens: bool = False) -> str:
    """Resolves entities, <br>, and Moses's @-@. `keep_tokens` is for rows with word links."""
    if "&" in text:
        text = _ENTITY.sub(lambda found: _character(found, keep_tokens), text)
    if "@" in text:
        text = _JOINER.sub(lambda at: at[0].replace("@", "") if keep_tokens else at[1], text)
    return text if keep_tokens else _BREAK.sub(_space_for, text)


def is_error_value(text: str) -> bool:
    return _ERROR_VALUE.fullmatch(text) is not None


def is_lost(sample: str) -> bool:
    """Whether a text was saved in an encoding that lacks its letters, which all became ?."""
    lost = sum(map(len, _LOST.findall(sample)))
    return lost > sum(map(str.isalpha, sample))


def fit_of(texts: tuple[str, str], side: int, langs: Langs) -> Fit:
    text, tag, opposite = texts[side], langs[side], langs[1 - side]
    own, other = own_letters(tag), own_letters(opposite)
    if own is None or not scripts.has_letters(text):
        return Fit.OWN
    if not own.search(text):
        if _is_name(text, texts[1 - side], other):
            return Fit.OWN
        return Fit.OPPOSITE if other and other.search(text) else Fit.THIRD
    needs_words = primary(tag) != primary(opposite) and scripts.are_shared(langs)
    if needs_words and (found := other_language(tag, text, _FEWEST_JUDGED_WORDS)):
        return Fit.OPPOSITE if found == primary(opposite) else Fit.THIRD
    return Fit.OWN


def _is_name(text: str, opposite: str, its_letters: regex.Pattern[str] | None) -> bool:
    """Whether Latin letters may stand here untranslated: as a name, an acronym or a quotation."""
    words = _LATIN_WORD.findall(text)
    if not words or scripts.has_letters(_LATIN_WORD.sub("", text)):
        return False
    is_short = len(words) <= _MOST_NAME_WORDS
    if all(word[1:] != word[1:].lower() or len(word) == 1 for word in words):
        return is_short
    is_quoted = bool(its_letters and its_letters.search(_LATIN_WORD.sub("", opposite)))
    is_like_name = is_short or is_quoted or all(word[0].isupper() for word in words)
    return is_like_name and set(words) <= set(_LATIN_WORD.findall(opposite))


def _character(found: re.Match[str], keep_tokens: bool) -> str:
    entity = f"&{found[1]};"
    resolved = html.unescape(entity)
    # unescape also reads the start of an unknown name, as in &notes;
    is_known = (
        resolved != entity and len(resolved) <= 2 and (resolved == ";" or ";" not in resolved)
    )
    changes_tokens = keep_tokens and (" " in found[0] or not resolved.strip())
    return resolved if is_known and not changes_tokens else found[0]


def _space_for(found: re.Match[str]) -> str:
    around = (
        found.string[found.start() - 1 : found.start()],
        found.string[found.end() : found.end() + 1],
    )
    return scripts.space_between(*around)
