"""Gives the reader's aids to a text that is no hit, such as a neighbouring sentence."""

from flask import Blueprint

from diglot_core.languages import language
from diglot_core.model.schemas import Passage, Search
from diglot_core.search.hits import with_reading_aids
from portal.pages.passages import Run, plain_runs
from portal.preferences import current_preferences

blueprint = Blueprint("aids", __name__)


@blueprint.app_template_filter()
def with_aids(text: str, lang: str) -> list[Run]:
    """Adds pinyin and stress marks, and converts the script, as the reader's preferences ask."""
    preferences, its_language = current_preferences(), language(lang)
    side = its_language.analyse(text if preferences.pinyin or preferences.stress else "")
    aids = Search("", pinyin=preferences.pinyin, stress=preferences.stress)
    passage = with_reading_aids(Passage(lang, text, [], [], []), its_language, side, aids)
    return plain_runs(passage, preferences)
