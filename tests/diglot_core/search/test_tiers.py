"""Which translations are sure, from counts and similarities alone."""

import pytest

from diglot_core.dictionary.translations import in_order, list_translations
from diglot_core.index.fields import TranslationTerm
from diglot_core.languages import language


def entry(*found):
    """Each is a translation, its pairs, its similarity in hundredths, and whether it is strong."""
    terms = {
        TranslationTerm("x", text, strong, alike): pairs for text, pairs, alike, strong in found
    }
    return [(t.text, t.tier) for t in in_order(list_translations(terms, language("zh")))]


@pytest.mark.parametrize(
    ("other", "tier"),
    [
        (("泉水", 10, 55, True), "sure"),  # unlike, but a tenth of the pairs agree
        (("泉水", 3, 55, True), "possible"),
        (("匙", 1, 88, True), "sure"),  # a direct translation, however rare
        (("拿钥匙", 10, 80, True), "possible"),  # the first one in a wrapping
        (("Key", 2, 89, True), "possible"),
        (("锁", 1, 72, True), "possible"),
        (("锁", 30, 80, False), "possible"),  # no strong link
        (("玛莎", 60, 0, True), "possible"),  # a name for a pronoun, however common
    ],
)
def test_a_second_translation(other, tier):
    assert entry(("钥匙", 90, 90, True), other) == [("钥匙", "sure"), (other[0], tier)]


def test_one_unlike_pair_is_no_proof():
    assert entry(("锁", 1, 60, True)) == [("锁", "possible")]


def test_a_number_in_words_comes_before_its_figure():
    assert [text for text, _ in entry(("8", 11, 80, True), ("八", 5, 80, True))] == ["八", "8"]
