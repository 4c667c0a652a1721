"""What the shipped judge makes of a translation, from an entry's counts alone."""

import pytest

from diglot_core.dictionary.evidence import Uses
from diglot_core.dictionary.judge import Judge
from diglot_core.dictionary.network import shipped_network
from diglot_core.dictionary.translations import in_order
from diglot_core.index.fields import TranslationTerm
from diglot_core.index.pair_view import Clue
from diglot_core.languages import languages


def link(text, pairs, similarity, clues=Clue.CERTAIN, *, strong=True, elsewhere=0, alone=None):
    """A translation of ключ. `elsewhere` counts its pairs with other headwords."""
    uses = Uses(pairs + elsewhere if alone is None else alone, pairs + elsewhere)
    return TranslationTerm("ключ", text, strong, similarity, clues), pairs, uses


def entry(*links, times=1):
    terms = {term: times * pairs for term, pairs, _ in links}
    uses = {term.translation.lower(): Uses(*(times * n for n in own)) for term, _, own in links}
    uses["ключ"] = Uses(*[sum(terms.values())] * 2)
    ru_zh = languages(("ru", "zh"))
    judge = Judge(shipped_network(), lambda _, keys: [uses[key] for key in keys], ru_zh, 0)
    return [(t.text, t.tier) for t in in_order(judge.list_translations(terms))]


MAIN = link("钥匙", 90, 90)
IN_A_PHRASE = Clue.SHARED | Clue.OUTDONE | Clue.OTHER_POS


@pytest.mark.parametrize(
    ("other", "tiers"),
    [
        (link("泉水", 10, 55), ["sure"]),  # a second sense
        (link("拿钥匙", 1, 75, Clue.OTHER_POS), ["possible"]),
        (link("Key", 1, 85), ["possible"]),
        (link("门锁", 30, 80, strong=False), ["possible"]),
        (link("桌子", 1, 35, IN_A_PHRASE, strong=False, elsewhere=200), []),
        (link("桌子", 1, 35, IN_A_PHRASE | Clue.MARKED, strong=False, elsewhere=200), ["possible"]),
    ],
)
def test_a_second_translation(other, tiers):
    text = other[0].translation
    assert entry(MAIN, other) == [("钥匙", "sure"), *((text, tier) for tier in tiers)]


@pytest.mark.parametrize("times", [1, 10, 1000])
def test_a_stray_link_is_never_sure_however_large_the_corpus(times):
    stray = link("桌子", 1, 40, IN_A_PHRASE, elsewhere=200)
    sure = [text for text, tier in entry(MAIN, stray, times=times) if tier == "sure"]
    assert sure == ["钥匙"]


def test_a_whole_word_leads_a_commoner_piece():
    piece = link("匙", 9, 85, Clue.CERTAIN | Clue.PART, alone=0)
    assert entry(piece, link("钥匙", 6, 85))[0] == ("钥匙", "sure")


def test_one_unlike_pair_is_listed_but_is_no_proof():
    assert entry(link("桌子", 1, 40, IN_A_PHRASE, elsewhere=50)) == [("桌子", "possible")]


def test_a_number_in_words_comes_before_its_figure():
    assert entry(link("8", 11, 80), link("八", 5, 80))[0][0] == "八"
