"""The preposition and case that follow a Russian verb: подойти к + dative."""

from collections.abc import Iterator
from functools import lru_cache

from diglot_core.languages.russian.analyser import analyser
from diglot_core.model.pairs import Side

_CASES = {
    "nomn": "nominative", "gent": "genitive", "gen2": "genitive", "datv": "dative",
    "accs": "accusative", "ablt": "instrumental", "loct": "prepositional", "loc2": "prepositional",
}  # fmt: skip
_PREPOSITIONS = {
    "genitive": "без для до из из-за из-под от у против с мимо",
    "dative": "к по",
    "accusative": "в на за под про через сквозь о",
    "instrumental": "с за над под перед между",
    "prepositional": "в на о при",
}
_VARIANTS = {"во": "в", "ко": "к", "со": "с", "об": "о", "обо": "о", "ото": "от", "изо": "из"}


def governed(side: Side) -> Iterator[tuple[str, str, str]]:
    """Yields a verb's lemma, the preposition if any, and the case, wherever that is unambiguous."""
    tokens = side.tokens
    for number, verb in enumerate(tokens[:-1]):
        # After a participle, the instrumental names the doer.
        if verb.pos != "VERB" or verb.grammar.startswith("PRT"):
            continue
        following, preposition = tokens[number + 1], ""
        if following.pos == "ADP" and number + 2 < len(tokens):
            preposition = side.form(following).lower()
            preposition, following = _VARIANTS.get(preposition, preposition), tokens[number + 2]
        if following.pos in ("NOUN", "PROPN", "PRON", "ADJ", "DET"):
            case = _case(side.form(following).lower(), preposition, "intr" in verb.grammar)
            if case:
                yield verb.lemma, preposition, case


@lru_cache(1 << 16)
def _case(word: str, preposition: str, is_intransitive: bool) -> str | None:
    cases = {_CASES.get(parse.tag.case, "") for parse in analyser().parse(word)}
    if preposition:
        cases = {case for case in cases if preposition in _PREPOSITIONS.get(case, "").split()}
        return cases.pop() if len(cases) == 1 else None
    cases -= {"prepositional", "accusative"} if is_intransitive else {"prepositional"}
    # A transitive verb's genitive comes of a negation or a quantity.
    marked = {"dative", "instrumental", "genitive" if is_intransitive else "dative"}
    return cases.pop() if len(cases) == 1 and cases <= marked else None
