import pytest

from diglot_core.languages import language
from diglot_core.languages.russian.stress import marked

RUSSIAN = language("ru")


def accented(text):
    return text.replace("+", "\u0301")


def shown(text, translation=""):
    return marked(text, RUSSIAN.stresses(RUSSIAN.analyse(text), lambda _: translation))


@pytest.mark.parametrize(
    "word",
    [
        "молоко+",
        "доро+га",
        "не+бо",
        "уже+",
        "Москва+",
        "кто+-то",
        "ру+сский язы+к",
        "дом",
        "ребёнок",
    ],
)
def test_headwords(word):
    assert RUSSIAN.stressed(word.replace("+", "")) == accented(word)


@pytest.mark.parametrize(
    ("word", "translation"),
    [("замо+к", "锁"), ("за+мок", "城堡"), ("замок", ""), ("замок", "门"), ("мука+", "flour")],
)
def test_a_homograph_needs_its_translation(word, translation):
    assert RUSSIAN.stressed(word.replace("+", ""), translation) == accented(word)


def test_a_sentence_has_no_mark_that_depends_on_meaning():
    assert shown("Старый замок стоит на горе.") == accented("Ста+рый замок стоит на горе.")
    assert shown("Я плачу, и руки не было видно.") == accented("Я плачу, и руки не было ви+дно.")
    assert shown("Ключ от замка", "锁") == accented("Ключ от замка+")


def test_words_that_show_their_stress_or_lack_their_yo_get_no_mark():
    text = accented("ребёнок, ребенок, мо+ре, глокая")
    assert shown(text) == text
