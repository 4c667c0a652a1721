"""The sample texts are model-written."""

import random

import pytest

from diglot_core.languages import language
from diglot_core.languages.generic import Generic
from diglot_core.languages.tibetan.script import SYLLABLE, with_particle, without_particle

bo = language("bo")


def lemmas(text):
    return " ".join(token.lemma for token in bo.analyse(text).tokens)


def keys(text):
    return [unit.key for unit in bo.units(bo.analyse(text))]


@pytest.mark.parametrize(
    "marked",
    [
        "ང་སློབ་མ་ཡིན། |ཁོང་དགེ་རྒན་རེད།",
        "ང་སློབ་མ་ཡིན།|ཁོང་དགེ་རྒན་རེད།",
        "དེ་རིང་ཆར་པ་འབབ་ཀྱི་འདུག |ང་ནང་ལ་སྡོད་ཀྱི་ཡིན།",
        "ཁོ་ལྷ་སར་ཕྱིན་སོང་། |ཡི་གེ་བཏང་བྱུང༌། |ང་དགའ་པོ་བྱུང་།",
        "ཉི་མ་ཤར་རོ། །|ཟླ་བ་ནུབ་བོ།། །།|བཀྲ་ཤིས་ཤོག །|དགེའོ༎",
        "༄༅། །རྒྱལ་པོ་ཞིག་ཡོད། |༄༅༅། །བློན་པོ་ཞིག་ཡོད།",
        "ལེའུ་དང་པོ་ |༄༅། །རྒྱལ་པོ་ཞིག་ཡོད།",
        "ཆར་པ་བབས་ན། ང་མི་འགྲོ། |ཁོ་ཚོང་ཁང་ལ་ཕྱིན་ནས། ཇ་དང་། མར། ཚྭ། ཤ་བཅས་ཉོས།",
        "ཅོག་ཙེའི་འོག ཞི་མི་ཞིག་འདུག |དེ་ནག་པོ་རེད།",
        "༡། སློབ་གྲྭར་འགྲོ་དགོས། |༢། དེབ་ཀློག་དགོས།",
        "ཁོས་“ང་འགྲོ་གི་ཡིན།”ཞེས་བཤད། |མོས་“ཡག་པོ་འདུག” |ཁོ་སོང་།",
        "Dr. Smithནི་ལོ་3.5རིང་U.S.ལ་བསྡད། |ཁོའི་མིང་ནི་John། |ཁྱེད་སུ་ཡིན? |ང་ཡིན།",
    ],
)
def test_sentences_end_at_the_shad(marked):
    text = marked.replace("|", "")
    assert [text[slice(*span)] for span in bo.split(text)] == [
        sentence.strip() for sentence in marked.split("|")
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("སྲིད་གཞུང་གིས་སློབ་གྲྭ་གསར་པ་བཙུགས།", "སྲིད་གཞུང གིས སློབ་གྲྭ གསར་པ བཙུགས །"),
        ("རྒྱལ་པོས་བློན་པོར་ནམ་མཁའི་སྐོར་དྲིས།", "རྒྱལ་པོ བློན་པོ ནམ་མཁའ སྐོར དྲིས །"),
        ("ཨ་མས་འོ་མ་དང་མར་ཉོས།", "ཨ་མ འོ་མ དང མར ཉོས །"),
        ("Obamaནི་༢༠༠༩ལོར་སླེབས།", "Obama ནི 2009 ལོ སླེབས །"),
        ("སྲིད༌\u200bགཞུང་", "སྲིད་གཞུང"),
    ],
)
def test_words_are_whole_and_lose_their_particles(text, expected):
    assert lemmas(text) == expected


@pytest.mark.parametrize(
    "spellings",
    [
        ["སྲིད་གཞུང", "སྲིད་གཞུང་", "སྲིད༌གཞུང༌།", "སྲིད་་གཞུང", "སྲིད གཞུང", "སྲི\u0f72ད་གཞུ\u0f35ང"],
        ["ཤ\u0f73", "ཤ\u0f71\u0f72", "ཤ\u0f72\u0f71"],
        ["ཀ\u0f77", "ཀ\u0fb2\u0f71\u0f80", "ཀ\u0fb2\u0f81"],
        ["\u0f52ཱུ", "ད\u0fb7\u0f75"],
        ["ཀ\u0fb1\u0f72", "ཀ\u0f72\u0fb1"],
        ["ༀ", "ཨོཾ"],
        ["༢༠༡༧", "2017"],
    ],
)
def test_what_looks_the_same_is_searched_the_same(spellings):
    assert len({bo.fold(spelling) for spelling in spellings}) == 1
    assert len({tuple(keys(spelling)) for spelling in spellings}) == 1


def test_a_particle_comes_off_as_it_went_on():
    for stem in "པོ", "ང", "མཐའ", "རྒྱུ", "བྱིའུ", "དཔེ":
        for particle in "འི", "འོ", "འང", "འམ", "ས", "ར":
            assert without_particle(with_particle(stem, particle)) == (stem, particle)
    assert with_particle("གཞུང", "ས") is None
    assert without_particle("ལགས") == ("ལགས", "")


def test_the_encoder_reads_running_text():
    text = "སྲིད་གཞུང་གིས་Twitterཐོག་ཨ་རིའི་སྐོར་བཤད་སོང་།"
    assert "".join(bo.words(bo.analyse(text))) == text


def test_syllables_that_were_stored_as_tokens_are_searched_alike():
    text = "ཨ་རིའི་སྲིད་གཞུང་། ཁོང་ཚོ"
    for side in Generic("bo").analyse(text), bo.analyse(text):
        assert [unit.key for unit in bo.units(side)] == ["ཨ", "རི", "སྲིད", "གཞུང", "|", "ཁོང", "ཚོ"]


def test_any_text_is_covered_and_no_syllable_is_cut():
    draw = random.Random(0)
    pieces = [*'ཀགངསརའ་་་༌།༄ \n\u200b”"a1༡中ཿ', "\u0f72", "\u0fb1", "\u0f73", "པོའི", "སྲིད་གཞུང་"]
    for _ in range(1500):
        text = "".join(draw.choices(pieces, k=draw.randint(0, 14)))
        side, sentences = bo.analyse(text), bo.split(text)
        edges = [edge for token in side.tokens for edge in (token.start, token.end)]
        assert edges == sorted(edges)
        assert all(bo.words(side))
        assert "".join("".join(text[slice(*s)] for s in sentences).split()) == "".join(text.split())
        units = {(unit.start, unit.end) for unit in bo.units(side)}
        for found in SYLLABLE.finditer(text):
            assert found.span() in units
            assert not any(found.start() < end < found.end() for _, end in sentences)
