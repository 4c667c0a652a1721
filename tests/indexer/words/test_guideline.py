"""Every example of docs/builders/guideline.md, read from that page and linked by the real model."""

import re
from pathlib import Path

import pytest

from diglot_core.model.pairs import Role
from indexer.sources import GoldLinks
from indexer.words.gold import TokenPair
from indexer.words.tokenised import link_tokenised

PAGE = Path(__file__).parents[3] / "docs/builders/guideline.md"
ROWS = [
    [cell.strip() for cell in line.strip("|").split("|")]
    for line in PAGE.read_text("utf-8").splitlines()
    if line.startswith("|") and line.count("|") == 6 and "`" in line
]
EXAMPLES = [(ru, zh, *(re.findall("`(.+?)`", cell) for cell in rest)) for ru, zh, *rest in ROWS]


def link(aligner, first, second, langs):
    pair = TokenPair(tuple(first), tuple(second), GoldLinks(frozenset(), frozenset()))
    (links,) = link_tokenised([pair], aligner, langs, attach=True)
    return links


def test_the_page_has_examples():
    assert len(EXAMPLES) > 20


@pytest.mark.parametrize(("russian", "chinese", "words", "partners", "facts"), EXAMPLES)
def test_example(aligner, russian, chinese, words, partners, facts):
    ru, zh = russian.split(), chinese.split()
    links = link(aligner, ru, zh, ("ru", "zh"))
    for word in words:
        side = int(word in zh)
        own = [k for k in links if (ru, zh)[side][k.end(side)] == word]
        assert {(zh, ru)[side][k.end(1 - side)] for k in own} == set(partners)
        for k in own:
            role = "attached" if k.is_attached(side) else "core" if k.role == Role.CORE else "head"
            unit = "one unit" if any(k.phrases) else ""
            assert set(facts) <= {role, k.tier, k.tag, k.word_tag, unit}


def test_either_language_may_come_first(aligner):
    ru, zh = ["Он", "открыл", "окно", "."], ["他", "打开", "了", "窗户", "。"]
    forward = {(k.left, k.right, k.is_attached(1)) for k in link(aligner, ru, zh, ("ru", "zh"))}
    reverse = {(k.right, k.left, k.is_attached(0)) for k in link(aligner, zh, ru, ("zh", "ru"))}
    assert (1, 2, True) in forward
    assert forward == reverse
