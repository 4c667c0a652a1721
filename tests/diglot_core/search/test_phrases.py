"""Phrases, compounds and the head's grammar, on real links. The sentences are model-written."""

import pytest

from diglot_core.corpus import Corpus
from diglot_core.languages.russian.aspect import aspects, possible_partners
from diglot_core.languages.russian.gender import gender
from diglot_core.model.errors import QueryError
from diglot_core.model.schemas import Government, Places, SetPhrase
from diglot_core.model.settings import Settings
from tests.support import add_rows, all_hits, marked, on_engine, search

ROWS = [
    ("Он любит лёгкую атлетику.", "他喜欢田径。"),
    ("Лёгкая атлетика очень популярна.", "田径很受欢迎。"),
    ("Мы говорили о лёгкой атлетике.", "我们谈论了田径。"),
    ("Это лёгкий вопрос.", "这是一个简单的问题。"),
    ("Он задал лёгкий вопрос.", "他问了一个简单的问题。"),
    ("Вот ещё один лёгкий вопрос.", "这里还有一个简单的问题。"),
    ("Я позвоню завтра.", "我明天打电话。"),
    ("Он позвонил маме.", "他给妈妈打电话。"),
    ("Не надо звонить.", "不要打电话。"),
    ("Не бей его!", "别打他！"),
    ("Она открыла окно.", "她打开了窗户。"),
    ("Он подошёл к окну.", "他走到窗前。"),
    ("Она подошла к столу.", "她走到桌子旁边。"),
    ("Мы подошли к дому.", "我们走到房子前面。"),
    ("Он открывает дверь.", "他打开门。"),
    ("Положи книгу на стол.", "把书放在桌子上。"),
    ("Дай мне книгу.", "把书给我。"),
    ("Он продал машину.", "他把汽车卖了。"),
]
ATHLETICS = SetPhrase("лёгкая атлетика", 3, ["田径"])


@pytest.fixture(scope="module")
def embedded(tmp_path_factory, aligner):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("phrases")))
    add_rows(corpus, aligner, ROWS)
    return corpus


@pytest.fixture(scope="module")
def corpus(embedded, search_url):
    return on_engine(embedded, search_url)


@pytest.mark.parametrize("word", ["лёгкий", "атлетику"])
def test_a_set_phrase_is_under_each_of_its_words_and_a_free_one_is_not(corpus, word):
    assert search(corpus, word).phrases == [ATHLETICS]
    assert search(corpus, ATHLETICS.text).total == ATHLETICS.count


def test_a_language_without_a_tagger_has_phrases_too(corpus_of):
    corpus = corpus_of(
        ("Die Kartoffel ist heiß.", "La pomme de terre est chaude."),
        ("Ich schäle die Kartoffel.", "Je pèle la pomme de terre."),
        ("Er isst eine Kartoffel.", "Il mange une pomme de terre."),
        ("Wo ist meine Kartoffel?", "Où est ma pomme de terre ?"),
        langs=("de", "fr"),
    )
    assert search(corpus, "pomme").phrases == [SetPhrase("pomme de terre", 4, ["Kartoffel"])]


def test_a_chinese_word_lists_its_compounds(corpus):
    phrases = search(corpus, "打").phrases
    assert [(each.text, each.count) for each in phrases] == [
        ("打电话", 3),
        ("打开", 2),
        ("打开门", 1),
    ]
    assert phrases[0].translations[0] in ("позвонить", "звонить")
    assert [search(corpus, each.text).total for each in phrases] == [3, 2, 1]


def test_a_words_own_pairs_are_counted_apart_from_its_compounds(corpus):
    results = search(corpus, "打")
    assert (results.total, results.places) == (6, Places(own=1, compounds=5))
    assert [hit.match.text for hit in all_hits(corpus, "打", place="own")] == ["别打他！"]
    inside = all_hits(corpus, "打", limit=2, place="compounds")
    assert [marked(hit.match) for hit in inside] == [["打"]] * 5
    assert search(corpus, "打", place="own").places == results.places
    with pytest.raises(QueryError, match="without spaces"):
        search(corpus, "лёгкий", place="own")


@pytest.mark.parametrize(
    ("word", "context", "phrase"),
    [
        ("лёгкой", "Она занимается лёгкой атлетикой.", "лёгкая атлетика"),
        ("лёгкая", "Задача лёгкая, атлетика трудная.", None),
        ("лёгкий", "Чемодан лёгкий.", None),
        ("打", "请给我打电话。", "打电话"),
        ("打", "别打我。", None),
    ],
)
def test_a_phrase_in_the_users_sentence_is_named(corpus, word, context, phrase):
    found = search(corpus, word, context=context).context_phrase
    assert (found and found.text) == phrase


def test_the_head_gives_aspect_partner_and_government(corpus):
    approach, opening = search(corpus, "подошла").grammar, search(corpus, "открывать").grammar
    assert (approach.aspect, approach.governs) == ("perfective", [Government("к", "dative")])
    assert approach.partner == ""  # подходить is not in the corpus
    assert (opening.aspect, opening.partner) == ("imperfective", "открыть")
    assert search(corpus, "дверь").grammar.gender == "feminine"


def test_a_grammar_word_shows_what_it_goes_with(corpus):
    grammar = search(corpus, "把").grammar
    assert (grammar.is_grammar_word, grammar.goes_with) == (True, ["把书"])
    assert not search(corpus, "书").grammar.is_grammar_word


@pytest.mark.parametrize(
    ("imperfective", "perfective"),
    [
        ("записывать", "записать"),
        ("спрашивать", "спросить"),
        ("отвечать", "ответить"),
        ("оставаться", "остаться"),
        ("находиться", "найтись"),
        ("покупать", "купить"),
        ("писать", "написать"),
    ],
)
def test_partners_are_found_from_either_aspect(imperfective, perfective):
    assert perfective in possible_partners(imperfective, is_perfective=False)
    assert imperfective in possible_partners(perfective, is_perfective=True)


def test_a_prefix_that_changes_the_meaning_makes_no_partner():
    assert possible_partners("писать", is_perfective=False) == ["написать"]
    assert possible_partners("спать", is_perfective=False) == []
    assert "писать" not in possible_partners("подписать", is_perfective=True)


def test_only_a_verb_of_both_aspects_has_both():
    assert (aspects("использовать"), aspects("находиться")) == ({"impf", "perf"}, {"impf"})


def test_gender():
    nouns = "путь", "окно", "сирота", "ножницы", "куздра"
    assert [*map(gender, nouns)] == ["masculine", "neuter", "common", "plural", ""]
