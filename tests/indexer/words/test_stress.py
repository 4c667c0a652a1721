import torch

from diglot_core.languages import languages
from indexer.words.languages.russian import with_stress
from tests.synthetic import LANGS, pair_of


def shown(text):
    side = with_stress(pair_of(text, "好"), languages(LANGS)).sides[0]
    forms = ((side.form(token), token.stress) for token in side.tokens)
    return " ".join(f"{form[:at]}\u0301{form[at:]}" if at else form for form, at in forms)


def test_the_sentence_tells_homographs_apart():
    threads = torch.get_num_threads()
    assert shown("Я открыл замок ключом") == "Я откры́л замо́к ключо́м"
    assert shown("Старый замок стоит на горе") == "Ста́рый за́мок стои́т на горе́"
    assert torch.get_num_threads() == threads
    assert torch.is_grad_enabled()


def test_words_that_need_no_mark_get_none():
    assert shown("1 + ребёнок , ребенок , мо\u0301ре") == "1 + ребёнок , ребенок , мо\u0301ре"
