"""The closed classes of Tibetan words."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


CASES = word_set("གི ཀྱི གྱི ཡི གིས ཀྱིས གྱིས ཡིས ལ ན ཏུ དུ རུ སུ ནས ལས")
CONJUNCTIONS = word_set("དང ཅིང ཞིང ཤིང གམ ངམ ནམ བམ མམ རམ སམ ཏམ")
CONNECTIVES = word_set("ཏེ སྟེ ཀྱང མོད")
PLURALS = word_set("རྣམས ཚོ དག")
NOMINALISERS = word_set("པ བ")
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
        "PART": PARTICLES,
        "AUX": AUXILIARIES,
        "DET": ARTICLES | DEMONSTRATIVES,
        "PRON": PRONOUNS,
        "NUM": NUMERALS,
    }.items()
    for word in words
}
"""Any other word is X."""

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
