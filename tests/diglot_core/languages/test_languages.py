from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diglot_core.languages import language
from diglot_core.languages.base import is_word

PIECES = [*"дом ёй茶著們𠮷⼀。，-!'aZ１3.\r\n\t\u200b\u00ad\u0301\ufe0f→_|½™", "кто-то", "图书馆"]
PIECES += ["l", "n't", "-il", "aujourd' ", "走到", "瓦列"]
texts = st.one_of(st.lists(st.sampled_from(PIECES)).map("".join), st.text(max_size=30))


@pytest.mark.parametrize("tag", ["ru", "zh", "en", "fr", "xx"])
@given(text=texts)
def test_tokens_are_in_order_and_cover_every_letter(tag, text):
    side = language(tag).analyse(text)
    bounds = [0, *(at for token in side.tokens for at in (token.start, token.end)), len(text)]
    assert bounds == sorted(bounds)
    assert all(token.start < token.end and token.lemma for token in side.tokens)
    assert not any(is_word(text[end:start]) for end, start in list(pairwise(bounds))[::2])
    assert len(language(tag).words(side)) == len(side.tokens)
    assert all(0 <= unit.start < unit.end <= len(text) for unit in language(tag).units(side))


@pytest.mark.parametrize(
    ("tag", "text", "lemmas"),
    [
        ("ru", "Нож из стали", "нож из сталь"),
        ("ru", "Они стали друзьями", "они стать друг"),
        ("ru", "Желаю счастья и денег", "желать счастье и деньги"),
        ("ru", "кто-то принёс стол-дом", "кто-то принести стол - дом"),
        ("ru", "дорогой друг", "дорогой друг"),
        ("zh", "她笑著讀名著", "她 笑 着 读 名著"),
        ("zh", "显著的窗\r\n户", "显著 的 窗户"),
        ("en", "The keys were lost", "the key be lose"),
        ("ru", "Он берет серый берет", "он брать серый берет"),
        ("ru", "Звёзды неба", "звезда небо"),
        (
            "ru",
            "Это Анна Федоровна и Иван Савельевич",
            "это Анна Фёдоровна и Иван Савельевич",
        ),
        ("ru", "Мы едем в Сиань со Швондером", "мы ехать в Сиань с Швондер"),
        ("ru", "Он любит мирандоль и лопинавир", "он любить мирандоль и лопинавир"),
        ("zh", "他大声地大喊", "他 大声 地 大喊"),
        ("zh", "供沃兰德使用", "供 沃兰德 使用"),
        ("zh", "瓦列奴哈对彼拉多说", "瓦列奴哈 对 彼拉多 说"),
        ("zh", "他走到门口又走过来", "他 走到 门口 又 走过来"),
        ("en", "I'm sure they don't and can’t", "I be sure they do not and can not"),
        ("en", "a well-known 'word'", "a well-known ' word '"),
        ("fr", "Aujourd'hui il s'endort peut-être", "aujourd'hui il se endormir peut-être"),
        ("fr", "m’a-t-il vu aujourd' hui d' ici", "me avoir - il voir aujourd'hui de ici"),
        ("it", "un po' d'acqua", "uno poco di acqua"),
        ("de", "wie geht's der Everest-Expedition", "wie gehen es der Everest - Expedition"),
    ],
)
def test_lemmas(tag, text, lemmas):
    assert " ".join(token.lemma for token in language(tag).analyse(text).tokens) == lemmas


def test_folding_keeps_different_letters_apart():
    fold = language("ru").fold
    assert fold("Ребё\u0301нок") == "ребенок"
    assert fold("мой") == fold("мои\u0306") != fold("мои")
    assert language("zh").fold("ＡＢ漢語") == "ab汉语"


@pytest.mark.parametrize(
    ("phrase", "cited"),
    [("железной дороге", "железная дорога"), ("В честь", "в честь"), ("пьют чай", "пить чай")],
)
def test_russian_phrases_are_cited_in_their_dictionary_form(phrase, cited):
    side = language("ru").analyse(phrase)
    assert language("ru").cite(side, side.tokens) == cited


def test_a_swiss_spelling_has_its_usual_lemma():
    assert language("de").analyse("am Fuss der Wand").tokens[1].lemma == "Fuß"
