"""Parses language tags from codes and from languages' names."""

import re
from collections.abc import Iterable
from functools import cache

from babel import Locale, localedata
from babel.core import get_global

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Langs, primary

_TAG = re.compile(r"[a-z]{2,3}(-[a-z]{3,4})?(-[a-z]{2}|-\d{3})?(-[a-z\d]{5,8})*(-x(-[a-z\d]+)+)?")
_MAIN_LOCALES = ("en", "ru", "zh", "zh_Hant", "de", "fr", "es")
_OTHER_NAMES = {
    "汉文": "zh", "漢文": "zh", "cn": "zh", "chn": "zh", "кит": "zh",
    "рус": "ru", "англ": "en", "jp": "ja", "ua": "uk",
    "བོད་ཡིག": "bo", "བོད་སྐད": "bo", "རྒྱ་ཡིག": "zh", "རྒྱ་སྐད": "zh",
    "དབྱིན་ཡིག": "en", "དབྱིན་སྐད": "en",
}  # fmt: skip
ALSO_HEADINGS = {"id", "no", "nr", "to", "ts", "lb"}
"""Codes of languages that more often head a column of something else."""


def parse_langs(option: str) -> Langs:
    """Reads --langs: "RU,zh-CN" gives ("ru", "zh")."""
    names = [name.strip() for name in option.split(",")]
    tags = [tag for name in names if (tag := language_named(name) or normal_tag(name))]
    if len(names) != 2 or len(tags) != 2:
        raise InputError(
            "--langs takes two language codes, such as ru,zh, and not %(option)s.",
            option=repr(option),
        )
    if tags[0] == tags[1] and "-x-" not in tags[0]:
        return short_tag(tags[0]), f"{short_tag(tags[0])}-x-simple"  # the original comes first
    if tags[0] == tags[1]:
        raise InputError(
            "--langs names %(tag)s twice. Tell the sides apart, as in ru,ru-x-simple.", tag=tags[0]
        )
    return side_tags(*tags)


def normal_tag(code: str) -> str | None:
    """Normalises a tag: RUS becomes ru, and zh_CN becomes zh-cn."""
    tag = code.strip().lower().replace("_", "-")
    if not _TAG.fullmatch(tag) or tag == "und":
        return None
    language, dash, rest = tag.partition("-")
    alias: str = get_global("language_aliases").get(language, language)
    return alias.split("_")[0] + dash + rest


def short_tag(tag: str) -> str:
    """Drops a tag's region and script, unless the script marks a Latin transliteration."""
    public, marker, private = tag.partition("-x-")
    usual: str = get_global("likely_subtags").get(primary(tag), "Latn")
    script = "-latn" if "-latn" in public and "Latn" not in usual else ""
    return primary(tag) + script + marker + private


def side_tags(first: str, second: str) -> Langs:
    """Shortens both tags, unless that would make them equal."""
    short = short_tag(first), short_tag(second)
    return (first, second) if short[0] == short[1] else short


def language_named(text: str, *, in_any_language: bool = False) -> str | None:
    """Returns the tag for a language's code or name. `in_any_language` takes a second."""
    tag = normal_tag(text)
    if tag and _is_known(tag):
        return tag
    return _names(in_any_language).get(_name_key(text))


def _is_known(tag: str) -> bool:
    english = Locale("en")
    language, *subtags = tag.partition("-x-")[0].split("-")
    return language in english.languages and all(
        subtag.upper() in english.territories or subtag.title() in english.scripts
        for subtag in subtags
    )


def _name_key(name: str) -> str:
    # 俄语 and 俄文 are one name.
    return re.sub("[语語]$", "文", name.strip().casefold().replace("ё", "е").rstrip("་།"))


@cache
def _names(in_any_language: bool) -> dict[str, str]:
    locales: Iterable[str] = _MAIN_LOCALES
    if in_any_language:
        locales = [*locales, *sorted(n for n in localedata.locale_identifiers() if "_" not in n)]
    names = dict(_OTHER_NAMES)
    for locale in locales:
        for code, name in localedata.load(locale).get("languages", {}).items():
            # The names of rare languages, such as Fur and Male, are also ordinary words.
            if (tag := normal_tag(code)) and (len(primary(tag)) == 2 or code == locale):
                names.setdefault(_name_key(name), tag)
    return names
