"""A Russian form's case is chosen by its sentence. The sentences are model-written."""

import pytest

from diglot_core.languages import language
from indexer.words.languages.russian import shipped_tagger
from tests.support import marked, search


@pytest.mark.parametrize(
    ("text", "form", "tags"),
    [
        ("На холме стоит дом.", "дом", "nomn sing"),
        ("Мы построили дом.", "дом", "accs sing"),
        ("У меня нет этой книги.", "книги", "gent sing"),
        ("Он читает интересные книги.", "книги", "accs plur"),
        ("Он читает интересные книги.", "интересные", "accs plur"),
        ("Она подошла к двери.", "двери", "datv sing"),
        ("Мы говорили о жизни.", "жизни", "loct sing"),
        ("Я вышел из метро.", "метро", "gent"),
        ("Хозяйка вымыла старый подстаканник.", "подстаканник", "accs"),  # too rare for a vector
        ("Мы встретили Дрыбникова.", "Дрыбникова", "accs"),
        ("Онъ купилъ хлѣбъ.", "хлѣбъ", "accs"),
    ],
)
def test_a_form_gets_the_tags_of_its_place(text, form, tags):
    before = language("ru").analyse(text)
    after = shipped_tagger()(before, language("ru"))
    (token,) = (token for token in after.tokens if after.form(token) == form)
    assert set(tags.split()) <= set(token.grammar.split())
    assert [(t.lemma, t.pos) for t in after.tokens] == [(t.lemma, t.pos) for t in before.tokens]


@pytest.mark.parametrize("text", ["", "…", "дом", "iPhone 15 🙂 дом\u200b " * 400])
def test_any_text_can_be_tagged(text):
    side = language("ru").analyse(text)
    assert len(shipped_tagger()(side, language("ru")).tokens) == len(side.tokens)


def test_cql_finds_an_accusative_that_looks_like_a_nominative(corpus_of):
    corpus = corpus_of(("Мы построили дом.", "我们盖了房子。"), ("Там стоит дом.", "那里有房子。"))
    for tag, text in ("accs", "Мы построили дом."), ("nomn", "Там стоит дом."):
        (hit,) = search(corpus, f'[lemma="дом" & tag="{tag}"]').hits
        assert (hit.match.text, marked(hit.match)) == (text, ["дом"])
