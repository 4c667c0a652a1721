from operator import attrgetter

import pytest

from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Tier
from tests.support import all_hits, marked, search

SENSES = [
    ("ключ", "Сторож отпер дверь своим ключом.", "钥匙"),
    ("ключ", "В овраге журчит прозрачный ключ.", "泉水"),
    ("ключ", "Хакер подобрал ключ к шифру.", "密钥"),
    ("ключ", "Слесарь открутил болт ключом.", "扳手"),
    ("мир", "Враги подписали мир после сражения.", "和平"),
    ("мир", "Война закончилась, и наконец наступил мир.", "和平"),
    ("язык", "Собака высунула язык.", "舌头"),
    ("打", "孩子们在操场上打排球。", "играть"),
]


@pytest.mark.parametrize(("q", "context", "sense"), SENSES)
def test_the_sense_that_fits_comes_first(sample, embedded_sample, q, context, sense):
    results = search(sample, q, context=context)
    assert results.translations[0].text == sense
    assert results.hits[0] in search(sample, q, translation=sense).hits
    assert results == search(embedded_sample, q, context=context)


def test_a_context_needs_no_word_of_the_corpus(embedded_sample):
    assert all(search(embedded_sample, word).total == 0 for word in ("овраг", "журчать", "ручей"))
    results = search(embedded_sample, "ключ", context="овраг, журчит ручей")
    assert marked(results.hits[0].translation) == ["泉水"]


@pytest.mark.parametrize("q", ["ключ", "в честь", "图书"])
@pytest.mark.parametrize("context", ["Слесарь открутил болт ключом.", "…", "qwzx 𠮷"])
def test_a_context_only_reorders_within_tiers(sample, q, context):
    plain, fitted = all_hits(sample, q), all_hits(sample, q, limit=7, context=context)
    assert sorted(fitted, key=lambda hit: hit.id) == sorted(plain, key=lambda hit: hit.id)
    assert [hit.tier for hit in fitted] == [hit.tier for hit in plain]
    entry = search(sample, q, context=context).translations
    by_text = attrgetter("text")
    assert sorted(entry, key=by_text) == sorted(search(sample, q).translations, key=by_text)
    assert entry == sorted(entry, key=lambda translation: translation.tier != Tier.SURE)


def test_an_overlong_context_is_refused(embedded_sample):
    with pytest.raises(QueryError, match="context"):
        search(embedded_sample, "ключ", context="слово " * 200)
