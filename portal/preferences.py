"""A reader's display preferences, set by URL parameters and kept in cookies."""

from typing import NamedTuple

from flask import Flask, Response, g, request

INTERFACES = {"en": "English", "ru": "Русский", "zh": "中文"}
_CHOICES = {
    "lang": tuple(INTERFACES),
    "pinyin": ("0", "1"),
    "stress": ("0", "1"),
    "easy": ("0", "1"),
    "swap": ("0", "1"),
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
        g.preferences = Preferences(
            _chosen("lang") or _browser_language(),
            _chosen("pinyin") == "1",
            _chosen("stress") == "1",
            _chosen("easy") == "1",
            _chosen("swap") == "1",
            _chosen("theme") or "auto",
        )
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
