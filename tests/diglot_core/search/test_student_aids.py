"""Pinyin, suggestions, corrections and back-translations, on both engines."""

import pytest

from diglot_core.concordance.overview import overview
from diglot_core.dictionary.glosses import back_translations
from diglot_core.dictionary.suggestions import suggest
from diglot_core.model.schemas import TypedQuery
from diglot_core.search.corrections import did_you_mean
from tests.support import search, without_senses


@pytest.mark.parametrize("typed", ["yaoshi", "yàoshi", "yao4shi5", "Yao shi"])
def test_pinyin_finds_the_word(sample, typed):
    assert search(sample, typed).hits == search(sample, "钥匙").hits


def test_tones_and_headword_choose_among_homophones(sample):
    assert search(sample, "da3").headwords == ["打"]
    assert search(sample, "da", headword="大").read_as == "大"


@pytest.mark.parametrize(
    ("typed", "first"), [("клю", "ключ"), ("ключами", "ключ"), ("yaosh", "钥匙")]
)
def test_suggestions(sample, typed, first):
    assert suggest(sample, TypedQuery(typed))[0].text == first


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("rk.x", "ключ"),
        ("глюч", "ключ"),
        ("кюлчи", "ключи"),
        ("нфщырш", "钥匙"),
        ("yao1shi", "钥匙"),
    ],
)
def test_did_you_mean(sample, typed, meant):
    assert did_you_mean(sample, TypedQuery(typed))[0].text == meant


def test_back_translations_agree_with_the_entry(sample):
    first = back_translations(sample, search(sample, "ключ"))[0]
    assert first.translations[0] == without_senses(search(sample, first.text))[0]


def test_words_to_try_have_several_translations(sample):
    words = overview(sample).words
    assert len({word.text for word in words}) == 10
    assert all(len(word.translations) > 1 for word in words)
