"""Translates the interface. The .po files are compiled in memory, so no .mo can go stale."""

from enum import StrEnum
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from flask import Flask
from flask_babel import Babel, Domain, gettext

from diglot_core.languages.sides import is_simple
from diglot_core.model.errors import DiglotError
from portal.preferences import current_preferences

CATALOGUES = Path(__file__).with_name("locales")
_SIMPLE = {"en": "Simple {}", "ru": "Простой {}", "zh": "简易{}"}


class _Messages(Domain):  # type: ignore[misc]
    def get_translations(self) -> NullTranslations:
        return _compiled(current_preferences().lang)


def install(app: Flask) -> None:
    babel = Babel(app, locale_selector=lambda: current_preferences().lang)
    babel.domain_instance = _Messages()
    app.add_template_filter(language_name)


def translated(error: DiglotError) -> str:
    """Translates an error's message, and any error, verdict, status or role in it."""
    values = {name: _translated_value(value) for name, value in error.values.items()}
    return str(gettext(error.template, **values))


def _translated_value(value: object) -> object:
    if isinstance(value, DiglotError):
        return translated(value)
    return gettext(value.capitalize()) if isinstance(value, StrEnum) else value


def language_name(tag: str) -> str:
    return _language_name(tag, current_preferences().lang)


@lru_cache(64)
def _language_name(tag: str, interface: str) -> str:
    code, _, variety = tag.partition("-")
    try:
        name = Locale.parse(code).get_language_name(interface) or code
    except (UnknownLocaleError, ValueError):
        return tag
    if is_simple(tag):
        return _SIMPLE[interface].format(name)
    return name.capitalize() + (f" ({variety.removeprefix('x-')})" if variety else "")


def catalogue(lang: str) -> Catalog:
    """Merges a language's message catalogues: the main one, and those in its folders."""
    merged = read_po(BytesIO((CATALOGUES / f"{lang}.po").read_bytes()))
    for path in sorted(CATALOGUES.glob(f"*/{lang}.po")):
        for message in read_po(BytesIO(path.read_bytes())):
            if message.id:
                merged[message.id] = message
    return merged


@cache
def _compiled(lang: str) -> NullTranslations:
    if lang == "en":
        return NullTranslations()
    compiled = BytesIO()
    write_mo(compiled, catalogue(lang))
    compiled.seek(0)
    return Translations(compiled)
