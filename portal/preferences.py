"""A reader's display preferences, set by URL parameters and kept in cookies."""

from typing import NamedTuple

from flask import Flask, Response, g, request

from diglot_core.languages.chinese.scripts import SCRIPTS, in_script
from diglot_core.model.pairs import primary

INTERFACES = {"en": "English", "ru": "Русский", "zh": "中文"}
_SWITCHES = "pinyin", "stress", "easy", "swap"
_CHOICES: dict[str, tuple[str, ...]] = {
    "lang": tuple(INTERFACES),
    **dict.fromkeys(_SWITCHES, ("0", "1")),
    "theme": ("auto", "light", "dark"),
    "script": ("written", *SCRIPTS),
    "hide": ("none", "first", "second"),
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
    script: str
    """The characters in which Chinese is shown: as written, simplified or traditional."""
    hide: str
    """The side of the corpus that the reader covers, if any."""


def install(app: Flask) -> None:
    app.context_processor(lambda: {"preferences": current_preferences(), "interfaces": INTERFACES})
    app.jinja_env.globals["remembered_preferences"] = _as_cookies
    app.add_template_filter(scripted)
    app.after_request(_remember)


def current_preferences() -> Preferences:
    if "preferences" not in g:
        lang = _chosen("lang") or _browser_language()
        theme, script, hide = (_chosen(n) or _CHOICES[n][0] for n in ("theme", "script", "hide"))
        switches = {name: _chosen(name) == "1" for name in _SWITCHES}
        g.preferences = Preferences(lang=lang, theme=theme, script=script, hide=hide, **switches)
    preferences: Preferences = g.preferences
    return preferences


def scripted(text: str, lang: str) -> str:
    """Puts a Chinese text into the script that the reader chose. Its length stays the same."""
    script = current_preferences().script
    return in_script(text, script) if script in SCRIPTS and primary(lang) == "zh" else text


def _as_cookies() -> dict[str, str]:
    """What each cookie holds once this reply has arrived. preferences.js compares them later."""
    return {name: value for name in _CHOICES if (value := _chosen(name))}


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
                response.set_cookie(name, value, _YEAR, samesite="Lax")
    return response
