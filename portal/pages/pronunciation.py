"""How an entry shows pinyin and stress, and the order of its senses by reading."""

from collections.abc import Sequence
from functools import lru_cache

from flask import Blueprint

from diglot_core.corpus import Corpus
from diglot_core.languages import Language, language
from diglot_core.languages.chinese.typed_pinyin import pinyin_of
from diglot_core.model.pairs import primary
from diglot_core.model.schemas import Results, Translation
from portal.preferences import scripted
from portal.site import current_corpus

blueprint = Blueprint("pronunciation", __name__)

_COMMON = 0.05
Senses = Sequence[list[Translation]]


@blueprint.app_template_filter()
@lru_cache(1 << 13)
def stressed(word: str, lang: str, translation: str = "") -> str:
    """Marks the stress of a dictionary form, in a language that needs it, or sets its script."""
    return scripted(language(lang).stressed(word, translation), lang)


@blueprint.app_template_global()
def has_stress() -> bool:
    return "ru" in map(primary, current_corpus().langs())


def by_reading(senses: Senses) -> Senses:
    """Brings the senses of each reading together, and otherwise keeps their order."""
    readings = [sense[0].reading for sense in senses]
    return sorted(senses, key=lambda s: (not s[0].reading, readings.index(s[0].reading)))


def heading_pinyin(
    corpus: Corpus, results: Results, headword: str, own: Language, senses: Senses
) -> str:
    """An editor's, or else the reading that was asked for, or else all the common ones."""
    uses, in_senses = sum(each.count for each in results.readings), {s[0].reading for s in senses}
    common = (r.text for r in results.readings if r.text in in_senses or r.count >= _COMMON * uses)
    meaning = senses[0][0].text if senses else ""
    return (
        corpus.curations.of(own, headword).note.pinyin
        or results.reading
        or ", ".join(common)
        or pinyin_of(headword, own, meaning)
    )


def stressed_heading(results: Results, headword: str, senses: Senses) -> str:
    """A homograph is marked only if all its senses here have one stress."""
    if not results.is_plain:
        return headword
    readings = {sense[0].reading for sense in senses} if not results.readings else set()
    return (readings.pop() if len(readings) == 1 else "") or stressed(headword, results.side)
