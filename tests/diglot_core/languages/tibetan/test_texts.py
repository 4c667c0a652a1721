from diglot_core.editing.links import Lemma, LinkEdit
from diglot_core.languages import language
from diglot_core.model.pairs import Pair
from indexer.sentences.bead import join_sides
from indexer.sentences.splitting import split_text

bo = language("bo")


def test_a_line_that_ends_with_no_shad_is_no_heading():
    sentences = ["ང་ཡིན།", "ཆར་པ་འབབ་ཀྱི་འདུག", "“ཡག་པོ་འདུག”"]
    text = f"{sentences[0]} {sentences[1]}\n\n{sentences[1]} {sentences[2]}"
    assert [each.text for each in split_text(text, bo)] == [sentences[n] for n in (0, 1, 1, 2)]


def test_joined_sentences_keep_the_space_that_stands_for_a_shad():
    assert join_sides([bo.analyse("ཁོ་འདུག"), bo.analyse("ང་ཡིན།")], bo).text == "ཁོ་འདུག ང་ཡིན།"


def test_an_editor_can_give_a_lemma_with_vowel_signs():
    pair = Pair((bo.analyse("ཧྲང་ཧའི"), language("zh").analyse("上海")))
    edited = LinkEdit([], [Lemma(0, 0, "ཧྲང་ཧའི")]).applied_to(pair)
    assert edited.sides[0].tokens[0].lemma == "ཧྲང་ཧའི"
