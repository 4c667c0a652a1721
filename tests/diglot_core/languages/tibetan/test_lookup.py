import pytest

from diglot_core.dictionary.suggestions import suggest
from diglot_core.exports.dictionary import definitions
from diglot_core.languages import language
from diglot_core.languages.generic import Generic
from diglot_core.model.schemas import TypedQuery
from diglot_core.readers.tags import language_named
from diglot_core.search.corrections import did_you_mean
from diglot_core.search.sentences import PastedText, split_pasted
from portal import create_app
from portal.pages.trimming import trimmed_parts
from tests.support import marked, search


def found(corpus, q, **parameters):
    hits = search(corpus, q, **parameters).hits
    return sorted(word for hit in hits for word in marked(hit.match))


def translations(corpus, q):
    return [translation.text for translation in search(corpus, q).translations]


@pytest.mark.parametrize(
    "q", ["སྲིད་གཞུང", "སྲིད་གཞུང་", "སྲིད༌གཞུང༌།", "སྲིད གཞུང", "srid gzhung", "Srid gzhung /"]
)
def test_a_word_is_found_however_it_is_typed(tibetan, q):
    assert found(tibetan, q) == ["སྲིད་གཞུང", "སྲིད་གཞུང", "སྲིད༌གཞུང"]
    assert translations(tibetan, q)[0] == "政府"


@pytest.mark.parametrize("q", ["ཨ་རི", "ཨ་རིའི་", "ཨ་རིས", "a ri", "a ri’i", '[lemma="ཨ་རི་"]'])
def test_a_word_is_found_with_its_particles(tibetan, q):
    assert found(tibetan, q) == ["ཨ་རིའི", "ཨ་རིའི", "ཨ་རིར", "ཨ་རིས"]


def test_a_syllable_is_found_inside_a_word_but_nothing_inside_a_syllable(tibetan):
    assert found(tibetan, "སྲིད་") == ["སྲིད"] * 4
    assert found(tibetan, "སྲི") == found(tibetan, "ཞུང") == found(tibetan, "སྲིད་གཞུ") == []


def test_phrases_and_numbers(tibetan):
    assert found(tibetan, "ཨ་རིའི་སྲིད་འཛིན།") == ["ཨ་རིའི་སྲིད་འཛིན"]
    assert found(tibetan, "ཕྲུ་གུ་ཚོ་སློབ་གྲྭ") == ["ཕྲུ་གུ་ཚོ་སློབ་གྲྭར"]
    assert found(tibetan, "2009", side="bo") == ["༢༠༠༩"]


def test_translations_are_whole_words_and_particles_are_attached(tibetan):
    assert translations(tibetan, "政府") == ["སྲིད་གཞུང"]
    assert translations(tibetan, "学校") == ["སློབ་གྲྭ"]
    assert translations(tibetan, "美国") == ["ཨ་རི"]
    assert translations(tibetan, "俄罗斯") == ["ཨུ་རུ་སུ"]
    (hit,) = search(tibetan, "人民").hits
    assert marked(hit.translation) == ["མི་དམངས"]
    assert marked(hit.translation, "attached") == ["ཀྱིས"]


@pytest.mark.parametrize("step", [1, -1])
def test_a_name_in_pieces_becomes_one_headword(corpus_of, step):
    row = "ཨ་རིས་ཨུ་རུ་སུ་ལ་སྐྱོན་བརྗོད་བྱས།", "美国批评了俄罗斯。"
    corpus = corpus_of(row[::step], langs=("bo", "zh")[::step])
    assert "ཨུ" in [token.lemma for token in language("bo").analyse(row[0]).tokens]
    listed = definitions(corpus, corpus.langs().index("bo"), corpus.store.documents())
    entries = {each.headword: each.translation.text for each in listed}
    assert entries == {"ཨ་རི": "美国", "ཨུ་རུ་སུ": "俄罗斯", "སྐྱོན་བརྗོད": "批评"}
    assert translations(corpus, "u ru su") == ["俄罗斯"]
    assert found(corpus, "ཨུ") == ["ཨུ"]


def test_a_verb_does_not_take_the_meaning_of_its_negation(tibetan):
    assert translations(tibetan, "不能") == ["མི་ཐུབ"]
    assert [t.text for t in search(tibetan, "ཐུབ").translations if t.tier == "sure"] == ["能"]


def test_wylie_leaves_room_for_names_and_pinyin(tibetan):
    assert search(tibetan, "don").read_as == "དོན"
    assert found(tibetan, "Don") == ["Don"]
    assert found(tibetan, "obama") == ["Obama"]
    assert search(tibetan, "zhengfu").read_as == "政府"
    assert not search(tibetan, "don", side="zh").total
    assert found(tibetan, "a ri & srid 'dzin") == ["ཨ་རིའི"]


def test_wylie_is_completed_and_corrected(tibetan):
    def offered(q):
        return [gloss.text for gloss in suggest(tibetan, TypedQuery(q))]

    assert offered("sr") == offered("སྲིད་") == ["སྲིད་གཞུང", "སྲིད་འཛིན"]
    assert offered("srid gz") == offered("srid gzhun") == ["སྲིད་གཞུང"]
    assert offered("'gr")[0] == "འགྲོ"
    assert offered("Ob") == ["Obama"]
    assert [each.text for each in did_you_mean(tibetan, TypedQuery("srid gzung"))] == ["སྲིད་གཞུང"]


def test_a_page_keeps_the_tsheg_with_its_word(tibetan):
    page = create_app(tibetan.settings).test_client().get("/search?q=mi dmangs").text
    assert 'lang="bo"' in page
    assert ">མི་དམངས་</span></mark>" in page


def test_long_text_is_trimmed_between_syllables():
    text = "བསྒྲུབས་པའི་" * 60
    (_, before), (after, _) = trimmed_parts(text, [(360, 367)], spaced=True, space="་")
    assert text[before - 1] == text[after - 1] == "་"


@pytest.mark.parametrize("name", ["Tibetan", "藏文", "藏语", "bod", "བོད་ཡིག", "བོད་སྐད།"])
def test_the_language_is_known_by_its_names(name):
    assert language_named(name) == "bo"


def test_a_corpus_with_a_token_for_each_syllable_is_still_searched(corpus_of, monkeypatch):
    with monkeypatch.context() as patch:
        for method in "analyse", "words":
            older = getattr(Generic("bo"), method)
            patch.setattr(
                f"diglot_core.languages.tibetan.language.Tibetan.{method}", staticmethod(older)
            )
        corpus = corpus_of(("ཨ་རིའི་སྲིད་གཞུང་ལ་དངུལ་མེད།", "美国的政府没有钱。"), langs=("bo", "zh"))
    assert found(corpus, "srid gzhung") == ["སྲིད་གཞུང"]
    assert found(corpus, "ཨ་རི་") == ["ཨ་རིའི"]
    assert "<mark>" in create_app(corpus.settings).test_client().get("/search?q=政府").text


def test_a_particle_is_found_whatever_the_segmenter_made_of_it(corpus_of):
    rows = ("ཕམ་པ་ཡིན།", "输了。"), ("ཁོ་རྒྱལ་ཕམ་པར་སེམས་ཁྲལ་མེད།", "他不担心输赢。")
    assert found(corpus_of(*rows, langs=("bo", "zh")), "ཕམ་པ") == ["ཕམ་པ", "ཕམ་པར"]


def test_stars_and_exact_forms(tibetan):
    assert found(tibetan, "=ཨ་རིར་") == ["ཨ་རིར"]
    assert found(tibetan, "*འཛིན") == ["སྲིད་འཛིན"]


@pytest.mark.parametrize(
    ("wylie", "script"),
    [
        ("=srid =gzhung", "=སྲིད་གཞུང"),
        ("srid*", "སྲིད*"),
        ('[lemma="slob grwa"]', '[lemma="སློབ་གྲྭ"]'),
        ('"srid.*|slob.*"  []{0,1}', '"སྲིད.*|སློབ.*" []{0,1}'),
    ],
)
def test_wylie_works_in_the_forms_syntax_and_in_cql(tibetan, wylie, script):
    assert search(tibetan, wylie).hits == search(tibetan, script).hits != []


def test_wylie_works_as_a_translation_and_as_a_sentence(tibetan):
    assert search(tibetan, "政府", translation="srid gzhung").total == 3
    (sentence,) = split_pasted(tibetan, PastedText("Srid gzhung gis slob grwa btsugs/")).sentences
    assert [sentence.text[slice(*word)] for word in sentence.words][:2] == ["སྲིད་གཞུང", "གིས"]
    english = split_pasted(tibetan, PastedText("The cat sat")).sentences
    assert english[0].text == "The cat sat"
