"""Names the form of a Russian word in a learner's terms: ем is the 1st person singular."""

from diglot_core.languages.russian.analyser import tags_of

_NAMES = {
    "ADJS": "short form", "COMP": "comparative", "Supr": "superlative", "PRTF": "participle",
    "PRTS": "short participle", "GRND": "verbal adverb", "impr": "imperative", "past": "past",
    "1per": "1st person", "2per": "2nd person", "3per": "3rd person",
    "nomn": "nominative", "gent": "genitive", "datv": "dative", "accs": "accusative",
    "ablt": "instrumental", "loct": "prepositional",
    "masc": "masculine", "femn": "feminine", "neut": "neuter", "sing": "singular", "plur": "plural",
}  # fmt: skip
_GENDERS = {"masc", "femn", "neut"}


def inflections(form: str, lemma: str) -> list[tuple[str, ...]]:
    """Each way in which the form can be read as the lemma, likeliest first."""
    named = (
        tuple(name for tag, name in _NAMES.items() if tag in tags - _fixed(tags))
        for tags in tags_of(form, lemma)
    )
    return [names for names in dict.fromkeys(named) if names]


def _fixed(tags: frozenset[str]) -> set[str]:
    """The tags that belong to the word itself, or that follow from the others."""
    if "NPRO" in tags:
        return {"1per", "2per", "3per", "sing", "plur", *_GENDERS}
    if "NOUN" in tags:
        return _GENDERS
    return {"sing"} if tags & _GENDERS else set()
