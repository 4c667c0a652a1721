"""The nominative of a name that the dictionary lacks, guessed from its ending."""

import regex

_ENDINGS = [
    (regex.compile(f"{ending}$"), options)
    for ending, options in (
        ("(?<=[сц]к)(ий|ого|ому|им|ом)", {"ий": 1.0}),
        ("(?<=[сц]к)(ая|ую|ой)", {"ая": 1.0}),
        ("(?<=ов|[её]в|ин)ым", {"": 1.0}),
        ("(?<=[вчш]н)([аыеу]|ой)", {"а": 1.0}),
        ("(?<=.[аеиоуэ])ем", {"й": 0.5, "ем": 0.5}),
        ("(?<=..[жцчшщ])ем", {"": 1.0}),
        ("(?<=...)ем", {"ь": 0.6, "ем": 0.4}),
        ("(?<=...)ом", {"": 0.9, "ом": 0.1}),
        ("(?<=...)ой", {"а": 0.7, "ой": 0.3}),
        ("(?<=...)ами", {"": 0.5, "ами": 0.5}),
        ("(?<=..и)и", {"я": 0.8, "и": 0.2}),
        ("(?<=..[иье])я", {"я": 0.8, "й": 0.2}),
        ("(?<=..[иье])ю", {"я": 0.6, "й": 0.2, "ю": 0.2}),
        ("(?<=.[аеиоуэюя])[аеиуя]", {}),
        ("(?<=..)а", {"": 0.6, "а": 0.4}),
        ("(?<=..)у", {"": 0.5, "а": 0.3, "у": 0.2}),
        ("(?<=..[нл])е", {"": 0.4, "а": 0.25, "ь": 0.2, "е": 0.15}),
        ("(?<=..)е", {"": 0.5, "а": 0.3, "е": 0.2}),
        ("(?<=..)ы", {"а": 0.9, "ы": 0.1}),
        ("(?<=..[гкхжчш])и", {"а": 0.5, "и": 0.5}),
        ("(?<=..)и", {"и": 0.7, "ь": 0.15, "я": 0.15}),
        ("(?<=..)я", {"я": 0.5, "ь": 0.5}),
        ("(?<=..)ю", {"я": 0.4, "ь": 0.4, "ю": 0.2}),
    )
]
"""The first ending that fits gives the endings that the nominative may have, and their odds."""


def nominatives(form: str) -> dict[str, float]:
    """The possible nominatives of a capitalised form, with their likelihoods."""
    for ending, options in _ENDINGS:
        if found := ending.search(form):
            stem = form[: found.start()]
            return {stem + option: odds for option, odds in options.items()} or {form: 1.0}
    return {form: 1.0}
