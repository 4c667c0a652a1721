"""The closed classes of Tibetan words."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


CASES = word_set("གི ཀྱི གྱི ཡི གིས ཀྱིས གྱིས ཡིས ལ ན ཏུ དུ རུ སུ ནས ལས")
CONJUNCTIONS = word_set("དང ཅིང ཞིང ཤིང གམ ངམ དམ ནམ བམ མམ རམ སམ ཏམ")
CONNECTIVES = word_set("ཏེ སྟེ ཀྱང མོད")
NEGATIONS = word_set("མ མི")
PLURALS = word_set("རྣམས ཚོ དག")
NOMINALISERS = word_set("པ བ")
LIGHT_VERBS = word_set("བྱེད བྱས བྱ བྱོས བྱེད་པ བྱས་པ")
"""They make a verb of the noun before them."""
PARTICLES = word_set("ནི ཞེས ཅེས གིན ཀྱིན གྱིན") | PLURALS | NOMINALISERS
AUXILIARIES = word_set("ཡིན རེད ཡོད འདུག སོང བཞིན")
ARTICLES = word_set("ཞིག ཅིག ཤིག")
PRONOUNS = word_set("ང ཁོ ཁོང ཁྱེད ཁྱོད ངེད ང་ཚོ ང་རང ཁོ་ཚོ ཁོ་མོ ཁོ་རང ཁོང་ཚོ ཁྱེད་རང ཁྱེད་ཚོ ཁྱོད་ཚོ མོ་རང རང་ཉིད")
DEMONSTRATIVES = word_set("འདི དེ འདི་དག དེ་དག འདི་ཚོ དེ་ཚོ")
NUMERALS = word_set("གཅིག གཉིས གསུམ བཞི ལྔ དྲུག བདུན བརྒྱད དགུ བཅུ བརྒྱ")

PARTS_OF_SPEECH = {
    word: pos
    for pos, words in {
        "ADP": CASES,
        "CCONJ": CONJUNCTIONS,
        "SCONJ": CONNECTIVES,
        "PART": PARTICLES | {"རྒྱུ"},
        "AUX": AUXILIARIES | LIGHT_VERBS,
        "DET": ARTICLES | DEMONSTRATIVES,
        "PRON": PRONOUNS,
        "NUM": NUMERALS,
    }.items()
    for word in words
}

GRAMMAR_WORDS = CASES | CONJUNCTIONS | CONNECTIVES | PARTICLES | AUXILIARIES | ARTICLES

PARTICLE_TAGS = {"འི": "gen", "ས": "agn", "ར": "loc", "འོ": "final", "འང": "also", "འམ": "or"}
"""For the particles that are written into a word's last syllable."""

CLAUSE_ENDS = (
    CASES
    | CONNECTIVES
    | word_set(
        "དང ཅིང ཞིང ཤིང ནི ཡང པས བས པར བར ཕྱིར ཆེད སླད ལྟར སྐབས རྗེས ཚེ དུས དུང ཟད ཚབ རྒྱུར དོན འོག ཐོག ནང སྟབས རྐྱེན"
    )
)
"""After these a sentence goes on."""
SENTENCE_ENDS = AUXILIARIES | word_set("མེད མིན གོ ངོ དོ ནོ རོ སོ ཏོ ཤོག ཆོག ཅིག ཤིག")

_FOLLOWS = {
    "སུ": "ས", "ཤིང": "ས", "ཤིག": "ས", "ཏུ": "གབནརལ", "ཏེ": "ནརལས", "ཞིང": "ངནམརལའ",
    "རུ": "འ", "ཡི": "འ", "དུ": "ངདནམརལ", "ཅིང": "གདབ",
} | {f"{letter}མ": letter for letter in "གངདནབམརས"}  # fmt: skip
"""Particles that are also stems, and the letters that they come after. འ is any vowel."""
_FULL_STOPS = word_set("གོ ངོ དོ ནོ བོ མོ རོ ལོ སོ")


def fits_after(syllable: str, before: str) -> bool:
    """Whether a particle agrees with the letter before it. If not, སུ is "who", ཤིང "wood"."""
    is_open = len(before) == 1 or before[-1] not in "གངདནབམརལས"
    return syllable not in _FOLLOWS or ("འ" if is_open else before[-1]) in _FOLLOWS[syllable]


def part_of_speech(lemma: str, before: str = "", *, is_last: bool = False) -> str:
    """X for the open classes. `before` is the syllable before the word, if there is one."""
    if is_last and lemma in _FULL_STOPS and before.endswith(lemma[0]):
        return "PART"
    return PARTS_OF_SPEECH.get(lemma, "X") if not before or fits_after(lemma, before) else "X"
