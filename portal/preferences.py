"""A reader's display preferences, set by URL parameters and kept in cookies."""

from typing import NamedTuple

from flask import Flask, Response, g, request

INTERFACES = {"en": "English", "ru": "Русский", "zh": "中文"}
_SWITCHES = "pinyin", "stress", "easy", "swap"
_CHOICES: dict[str, tuple[str, ...]] = {
    "lang": tuple(INTERFACES),
    **dict.fromkeys(_SWITCHES, ("0", "1")),
    "theme": ("auto", "light", "dark"),
}
NAMES = frozenset(_CHOICES)
_YEAR = 365 * 24 * 3600


class Preferences(NamedTuple):
    lang: str
    pinyin: bool
    stress: bool
    easy: bool
    """Whether easier examples come first, where there is a level list."""
    swap: bool
    """Whether the translation stands in the first column."""
    theme: str


def install(app: Flask) -> None:
    app.context_processor(lambda: {"preferences": current_preferences(), "interfaces": INTERFACES})
    app.after_request(_remember)


def current_preferences() -> Preferences:
    if "preferences" not in g:
        lang, theme = _chosen("lang") or _browser_language(), _chosen("theme") or "auto"
        switches = {name: _chosen(name) == "1" for name in _SWITCHES}
        g.preferences = Preferences(lang=lang, theme=theme, **switches)
    preferences: Preferences = g.preferences
    return preferences


def _chosen(name: str) -> str | None:
    given = request.args.get(name), request.cookies.get(name)
    return next((value for value in given if value in _CHOICES[name]), None)


def _browser_language() -> str:
    wanted = (tag[:2].lower() for tag, quality in request.accept_languages if quality)
    return next((tag for tag in wanted if tag in INTERFACES), "en")


def _remember(response: Response) -> Response:
    if response.mimetype == "text/html":
        response.headers["Vary"] = "Accept-Language, Cookie"
        for name, choices in _CHOICES.items():
            if (value := request.args.get(name, "")) in choices:
                response.set_cookie(name, value, _YEAR, httponly=True, samesite="Lax")
    return response
