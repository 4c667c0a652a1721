"""Stray links, and a judge that editors' verdicts retrain."""

from itertools import product

import pytest
from click.testing import CliRunner

from diglot.cli import main
from diglot_core.corpus import Corpus
from diglot_core.editing.entries import EntryEditor
from diglot_core.model.pairs import Link
from diglot_core.model.settings import Settings
from diglot_core.store.edits.entries import Verdict
from tests.editors import FIRST, entry, linked
from tests.support import all_hits, search
from tests.synthetic import pair_of, publish


@pytest.fixture
def corpus(each_setup):
    corpus = Corpus(each_setup)
    keys = [linked(f"Ключ {n}.", f"钥匙 {n}。", (0, 0)) for n in range(12)]
    tables = [linked(f"Стол {n}.", f"桌子 {n}。", (0, 0)) for n in range(12)]
    stray = pair_of("Ключ на столе.", "桌子 上。", Link(0, 0, 0.5, 0.3), Link(2, 0, 0.99, 0.9))
    cut = pair_of("Ключ тут.", "钥匙扣 在。", Link(0, 0, 0.99, 0.9, parts=(None, (0, 2))))
    publish(corpus, [*keys, *tables, stray, cut])
    corpus.index.catch_up()
    return corpus


def test_a_stray_link_claims_no_translation_and_its_pair_is_still_found(corpus):
    assert entry(corpus, "ключ") == {"钥匙": ("sure", 13)}
    last = all_hits(corpus, "ключ", 5)[-1]
    assert (last.match.text, last.tier, last.translation.spans) == (
        "Ключ на столе.",
        "unlinked",
        [],
    )
    assert search(corpus, "ключ").total == 14


def test_a_stray_link_can_be_asked_for_and_an_editor_can_list_it(corpus):
    assert search(corpus, "ключ", translation="桌子").total == 1
    EntryEditor(corpus, FIRST, "ru", "ключ").rule("桌子", Verdict.POSSIBLE, "", 0)
    assert entry(corpus, "ключ")["桌子"] == ("possible", 1)


def test_a_translation_names_the_words_that_it_was_cut_out_of(corpus):
    assert search(corpus, "ключ").translations[0].renderings == ("钥匙扣",)


def test_verdicts_retrain_the_judge_for_other_entries(tmp_path):
    """These editors take no translation that was seen twice for sure, however similar."""

    def train(*words):
        return CliRunner().invoke(main, ["--corpus", str(tmp_path), "train-judge", *words]).output

    corpus, words = (
        Corpus(Settings(tmp_path)),
        ["".join(w) for w in product("bcdfghjk", "lmnpqrst")],
    )
    pairs = [
        linked(f"{word} {n}.", f"{text} {n}。", (0, 0))
        for word in words
        for text, times in ((f"x{word}", 8), (f"y{word}", 2))
        for n in range(times)
    ]
    publish(corpus, pairs)
    corpus.index.catch_up()
    assert "needs 50 verdicts" in train()
    *ruled, other = words
    for word in ruled:
        EntryEditor(corpus, FIRST, "ru", word).rule(f"y{word}", Verdict.POSSIBLE, "", 0)
    before = entry(corpus, other, side="ru")
    assert before == {f"x{other}": ("sure", 8), f"y{other}": ("sure", 2)}
    assert "Kept the new judge" in train()
    assert entry(corpus, other, side="ru") == before | {f"y{other}": ("possible", 2)}
    train("--shipped")
    assert entry(corpus, other, side="ru") == before
