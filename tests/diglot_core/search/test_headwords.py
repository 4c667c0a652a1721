"""Which word an entry is of. The sentences are model-written, and their links are given."""

import pytest
from lxml import html

from diglot_core.corpus import Corpus
from diglot_core.editing.entries import EntryEditor
from diglot_core.languages import language
from diglot_core.model.errors import InputError
from diglot_core.model.settings import Settings
from diglot_core.search.sentences import PastedText, split_pasted
from portal import create_app
from tests.editors import FIRST, linked
from tests.support import all_hits, on_engine, search
from tests.synthetic import publish


def pairs(word, translation, *texts):
    """Each text's last word is the one that is linked."""
    return [
        linked(f"{text} {word}.", f"{translation} 。{n}", (len(text.split()), 0))
        for n, text in enumerate(texts)
    ]


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("headwords")))
    publish(
        corpus,
        [
            *pairs("лет", "年", "Прошло пять", "Много", "Десять", "Сто", "Мне семь"),
            *pairs("лёт", "飞行", "Быстрый"),
            *pairs("часы", "手表", "Мои новые", "Золотые"),
            *pairs("часа", "小时", "Прошло два", "Три"),
            *pairs("стали", "成为", "Ими они", "Друзьями мы"),
            *pairs("сталь", "钢", "Это крепкая"),
            *pairs("есть", "有", "Время", "Дом", "Деньги", "Книга", "Вопрос", "Брат", "Сад"),
            *pairs("ел", "吃", "Он", "Кот", "Я не"),
            *pairs("едят", "吃", "Они"),
            *pairs("плакал", "哭", "От горя он", "Ребёнок громко", "Со слезами он"),
            *pairs("платил", "付", "За билет деньгами он", "В кассе он"),
            *pairs("моя", "我的", "Книга", "Кошка"),
            *pairs("роза", "玫瑰", "Это красная", "Белая"),
            *pairs("Роза", "罗莎", "Пришла тётя"),
            *pairs("замок", "锁", "Дверной", "Ржавый", "Новый", "Сломан"),
            *pairs("замок", "城堡", "Древний", "Королевский", "Рыцарский"),
            *pairs("минута", "分钟", "Одна"),
        ],
    )
    corpus.index.catch_up()
    return corpus


@pytest.fixture(scope="module")
def corpus(embedded, search_url):
    return on_engine(embedded, search_url)


@pytest.mark.parametrize(
    ("q", "entry", "first", "others"),
    [
        ("лет", "год", "年", ["лёт 飞行"]),
        ("лёт", "лёт", "飞行", ["год 年"]),
        ("часы", "часы", "手表", ["час 小时"]),
        ("стали", "стать", "成为", ["сталь 钢"]),
        ("минут", "минута", "分钟", []),
        ("роза", "роза", "玫瑰", ["Роза 罗莎"]),
        ("Роза", "Роза", "罗莎", ["роза 玫瑰"]),
        ("есть", "есть", "有", []),
        ("едят", "есть", "吃", []),
        ("ешь", "есть", "吃", []),
        ("замо́к", "замок", "锁", []),
        ("за́мок", "замок", "城堡", []),
    ],
)
def test_an_entry_is_of_one_word_and_offers_the_others(corpus, q, entry, first, others):
    results = search(corpus, q)
    assert (results.entry, results.headwords[0]) == (entry, entry)
    assert results.translations[0].text == first
    assert results.hits[0].translation.text.startswith(first)
    assert results.total == search(corpus, entry, headword=entry).total
    assert [f"{other.text} {other.translation}" for other in results.other_headwords] == others
    for other in results.other_headwords:
        picked = search(corpus, q, headword=other.text)
        assert (picked.headwords[0], picked.total) == (other.text, other.count)


@pytest.mark.parametrize(
    ("q", "named"),
    [
        ("ем", ["1st person singular"]),
        ("лет", ["genitive plural"]),
        ("плакала", ["past feminine"]),
    ],
)
def test_the_typed_form_is_named(embedded, q, named):
    typed = search(embedded, q).typed
    assert (typed.text, [" ".join(each) for each in typed.inflections]) == (q, named)
    assert search(embedded, "год").typed is None


@pytest.mark.parametrize(
    ("q", "context", "entry"),
    [
        ("плачу", "Я плачу за обед картой.", "платить"),
        ("плачу", "Я плачу от обиды.", "плакать"),
        ("мою", "Он взял мою ручку.", "мой"),
        ("мою", "Я мою руки.", "мыть"),
        ("стали", "Нож из стали.", "сталь"),
        ("стали", "Они стали врачами.", "стать"),
    ],
)
def test_the_sentence_picks_the_headword(embedded, q, context, entry):
    assert search(embedded, q, context=context).entry == entry


def test_a_link_to_a_translation_finds_its_headword(embedded):
    assert search(embedded, "стали", translation="钢").entry == "сталь"
    assert search(embedded, "стали -> 成为").total == 2


def test_a_sense_filters_as_its_translations_do(corpus):
    eating = search(corpus, "есть", translation="吃")
    assert [t.sense for t in eating.translations] == [1, 2]
    assert all_hits(corpus, "есть", 3, sense=2) == eating.hits
    assert all_hits(corpus, '[lemma="есть|qwzx"]', sense=2) == eating.hits
    assert search(corpus, "есть", sense=2, translation="有").total == 0
    assert search(corpus, "есть", sense=9).total == 0


def test_a_write_must_name_one_headword(embedded):
    with pytest.raises(InputError, match="not one headword"):
        EntryEditor(embedded, FIRST, "ru", "стали")


@pytest.mark.parametrize(
    ("phrase", "cited"),
    [
        ("может быть", "может быть"),
        ("высшего образования", "высшее образование"),
        ("Соединённых Штатов", "Соединённые Штаты"),
        ("этой книгой", "эта книга"),
    ],
)
def test_a_phrase_is_headed_by_its_dictionary_form(phrase, cited):
    side = language("ru").analyse(phrase)
    assert language("ru").cite(side, side.tokens) == cited


def test_a_surname_is_not_the_rare_noun_that_it_looks_like():
    name = language("ru").analyse("Я вижу Рогожина").tokens[-1]
    assert (name.pos, name.lemma[:7]) == ("PROPN", "Рогожин")


def page(corpus, **parameters):
    client = create_app(corpus.settings).test_client()
    return html.fromstring(
        client.get("/search", query_string=parameters, follow_redirects=True).text
    )


def test_each_place_of_a_word_is_its_own(embedded):
    context = "Они стали делать ножи из стали."
    links = page(embedded, q="стали", context=context).xpath("//p[@class='pasted']/a[.='стали']")
    assert [link.get("aria-current") for link in links] == ["true", None]
    client = create_app(embedded.settings).test_client()
    second = html.fromstring(client.get(links[1].get("href")).text)
    assert second.xpath("//p[@class='pasted']/a[.='стали']/@aria-current/..") == [
        second.xpath("//p[@class='pasted']/a")[-1]
    ]
    assert "headword=%D1%81%D1%82%D0%B0%D0%BB%D1%8C" in second.xpath("//a[.='Frequency']/@href")[0]


@pytest.mark.parametrize(
    ("q", "words"),
    [
        ("请看：Я читаю книгу.", "请 看 Я читаю книгу"),
        ("Время есть.", "Время есть"),
        ("Кошки & собаки спят.", "Кошки собаки спят"),
        ("* Купить хлеб → идти домой → спать.", "Купить хлеб идти домой спать"),
    ],
)
def test_each_word_of_a_typed_sentence_can_be_tapped(embedded, q, words):
    tapped = page(embedded, q=q).xpath("//p[@class='pasted']/a")
    assert "".join(link.text for link in tapped) == words.replace(" ", "")
    for link in tapped:
        assert ("side=ru" if link.text.lower() < "ѐ" else "side=zh") in link.get("href")


def test_a_pasted_word_has_its_own_side(embedded):
    (sentence,) = split_pasted(embedded, PastedText("Это 书 номер 2")).sentences
    assert sentence.langs == ["ru", "zh", "ru", "ru"]
