"""Fails if word or sentence alignment gets less accurate. README.md describes the data."""

from pathlib import Path

import pytest
import torch

from diglot_core.languages import languages
from indexer.encoder.hardware import Hardware
from indexer.sentences import InputSentence, pair_sentences
from indexer.words.aligner import WordAligner
from indexer.words.evaluation import evaluate
from indexer.words.gold import read_gold
from indexer.words.tokenised import link_tokenised

HERE = Path(__file__).parent
LANGS = "ru", "zh"


@pytest.fixture(scope="module", params=[torch.float32, torch.int8], ids=str)
def model(request):
    return WordAligner.load(hardware=Hardware(torch.device("cpu"), request.param))


def word_accuracy(model, *, attach):
    gold = read_gold(HERE / "words.ru-zh.txt")
    return evaluate(gold, link_tokenised(gold, model, LANGS, attach=attach))


def bead_f1(model):
    """Strict F1, in per cent. An unpaired sentence counts as a bead."""
    texts, gold = ([], []), set()
    for line in (HERE / "beads.ru-zh.txt").read_text("utf-8").splitlines():
        bead = []
        for text, cell in zip(texts, line.split("|||"), strict=True):
            start = len(text)
            text += [InputSentence(each.strip()) for each in cell.split("|") if each.strip()]
            bead.append(range(start, len(text)))
        gold.add(tuple(bead))
    found = {(b.left, b.right) for b in pair_sentences(*texts, languages(LANGS), model.encoder)}
    return 200 * len(found & gold) / (len(found) + len(gold))


def test_the_models_own_links_are_accurate(model):
    accuracy = word_accuracy(model, attach=False)
    assert accuracy.aer < 2.0  # measured: 1.1 to 1.3
    assert accuracy.sure_precision > 98.5  # 99.6
    assert accuracy.sure_recall > 92.5  # 94.5 to 94.8


def test_the_links_that_a_corpus_stores_are_accurate(model):
    accuracy = word_accuracy(model, attach=True)
    assert accuracy.aer < 3.2  # measured: 2.5 to 2.6
    assert accuracy.sure_precision > 98  # 99.0
    assert accuracy.sure_recall > 92  # 94.2


def test_sentences_are_paired_accurately(model):
    assert bead_f1(model) > 82  # measured: 85.0
