"""How well a reading of a Russian form agrees with its neighbours."""

from collections.abc import Sequence
from functools import lru_cache

from diglot_core.languages.base import is_word
from diglot_core.languages.russian.analyser import tags_of

_CASES = {"nomn", "gent", "datv", "accs", "ablt", "loct"}
_NUMBERS, _GENDERS = {"sing", "plur"}, {"masc", "femn", "neut"}
_SUBJECTS = {
    "я": "1per sing masc femn", "ты": "2per sing masc femn", "он": "3per sing masc",
    "она": "3per sing femn", "оно": "3per sing neut",
    "мы": "1per plur", "вы": "2per plur", "они": "3per plur",
}  # fmt: skip
_SUBJECT_REACH = 3
_AFTER_SUBJECT, _ONLY_VERB = 5, 100
_BETWEEN = {"ADVB", "PRCL", "NPRO"}
_PREDICATES = {"VERB", "ADJS", "PRTS"}


@lru_cache(1 << 16)
def agrees(modifier: str, modifier_lemma: str | None, noun: str, noun_lemma: str | None) -> bool:
    """Whether an adjective can go with a noun. A lemma of None stands for any."""
    modifiers = [tags for tags in tags_of(modifier, modifier_lemma) if tags & {"ADJF", "PRTF"}]
    nouns = [tags for tags in tags_of(noun, noun_lemma) if "NOUN" in tags]
    return any(_fit(one, other) for one in modifiers for other in nouns)


def verb_fit(forms: Sequence[str], number: int, lemma: str) -> float:
    """The factor on a verb's weight, after a pronoun that can be its subject: я мою."""
    before = reversed(forms[max(0, number - _SUBJECT_REACH) : number])
    subject = next((f for f in before if f in _SUBJECTS or not tags_of(f)[0] & _BETWEEN), "")
    allowed = set(_SUBJECTS.get(subject, "").split())
    fitting = [
        tags
        for tags in (tags_of(forms[number], lemma) if allowed else ())
        if "indc" in tags and tags & {"1per", "2per", "3per", *_NUMBERS, *_GENDERS} <= allowed
    ]
    if not fitting:
        return 1
    # Он осёл is a whole sentence, but я мою is none unless мою is its verb.
    has_person = any("past" not in tags for tags in fitting)
    return _AFTER_SUBJECT * (_ONLY_VERB if has_person and not _has_other_verb(forms, number) else 1)


def _has_other_verb(forms: Sequence[str], number: int) -> bool:
    for step in -1, 1:
        at = number + step
        while 0 <= at < len(forms) and is_word(forms[at]):
            if tags_of(forms[at])[0] & _PREDICATES:
                return True
            at += step
    return False


def _fit(modifier: frozenset[str], noun: frozenset[str]) -> bool:
    shared = modifier & noun
    if "gent" in shared and "plur" in modifier:  # два больших дома
        return True
    has_gender = "plur" in shared or bool(shared & _GENDERS) or not noun & _GENDERS
    return bool(shared & _CASES and shared & _NUMBERS) and has_gender
