"""Look-alike letters, old spelling and radicals, in texts and in queries."""

import pytest

from diglot_core.corpus import Corpus
from diglot_core.languages import language
from diglot_core.model.settings import Settings
from tests.support import marked, search
from tests.synthetic import pair_of, publish


@pytest.mark.parametrize(
    ("lang", "written", "plain"),
    [
        ("ru", "Кoшкa", "Кошка"),
        ("ru", "молокó", "молоко"),
        ("ru", "Bce", "Все"),
        ("ru", "Россiя", "Россия"),
        ("ru", "изъ-за", "из-за"),
        ("ru", "новаго", "нового"),
        ("ru", "русскія", "русские"),
        ("ru", "Разсказъ", "Рассказ"),
        ("ru", "онѣ", "они"),
        ("de", "Hаus", "Haus"),
        ("fr", "ﬁn", "fin"),
        ("zh", "\u2ed3", "长"),
        *(("ru", word, word) for word in ("благо", "линия", "объём", "iPhoneом", "C", "Apple")),
        ("uk", "хліб", "хліб"),
    ],
)
def test_plain_spelling(lang, written, plain):
    assert language(lang).plain(written) == plain


def test_such_text_is_found_linked_and_shown_as_written(corpus_of):
    corpus = corpus_of(
        ("Кoшкa спит.", "猫在睡觉。"),
        ("Хлѣбъ на столѣ.", "面包在桌子上。"),
        ("Россія велика.", "俄罗斯很大。"),
        ("Я люблю музыку.", "我喜欢\u2fb3乐。"),
    )
    for q, written, translation, its_text in (
        ("кошка", "Кoшкa", "猫", "猫"),
        ("хлеб", "Хлѣбъ", "面包", "面包"),
        ("хлѣба", "Хлѣбъ", "面包", "面包"),
        ("Россия", "Россія", "俄罗斯", "俄罗斯"),
        ("музыка", "музыку", "音乐", "\u2fb3乐"),
    ):
        results = search(corpus, q)
        (hit,) = results.hits
        assert (marked(hit.match), marked(hit.translation)) == ([written], [its_text])
        assert (results.translations[0].text, hit.tier) == (translation, "sure")
    assert search(corpus, "\u2fb3乐").total == search(corpus, "音乐").total == 1


def test_a_part_of_a_word_is_not_taken_for_old_spelling(tmp_path):
    corpus = Corpus(Settings(tmp_path))
    texts = "Объём велик.", "Обед готов.", "Это covid.", "Это сон.", "Хлѣбъ свѣжъ."
    publish(corpus, [pair_of(text, "好。") for text in texts])
    corpus.index.catch_up()
    for q, found in ("объ*", "Объём"), ("co*", "covid"), ("хлѣ*", "Хлѣбъ"), ("=свѣжъ", "свѣжъ"):
        assert [marked(hit.match) for hit in search(corpus, q).hits] == [[found]]
