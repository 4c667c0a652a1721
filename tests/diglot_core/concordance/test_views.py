import math

import pytest

from diglot_core.concordance.collocations import CollocationsRequest, collocations
from diglot_core.concordance.comparison import ComparisonRequest, compare
from diglot_core.concordance.frequencies import frequencies
from diglot_core.concordance.reading import ReadingRequest, read
from diglot_core.search import Search
from tests.support import all_hits, marked, search


@pytest.mark.parametrize("q", ["дом", "茶", "к*", "дом ~2 и", "книга -> ?", "ст* -> ?"])
def test_frequencies_are_pairs_per_million_words(seeded, pairs, q):
    side, found = int(q == "茶"), {hit.id for hit in all_hits(seeded, q)}
    counted = frequencies(seeded, Search(q))
    assert (counted.overall.count, counted.exact) == (len(found), True)
    assert [rate.name for rate in counted.by["year"]] == ["1890", "1901", ""]
    for rate in counted.by["genre"]:
        group = [s for s in pairs if s.document.metadata.genre == rate.name]
        words = sum(token.is_word for s in group for token in s.pair.sides[side].tokens)
        count = sum(s.id in found for s in group)
        assert (rate.count, rate.words) == (count, words)
        assert rate.per_million == pytest.approx(1e6 * count / words, abs=0.1)


def test_each_collocation_opens_its_count(seeded):
    found = collocations(seeded, CollocationsRequest("ключ", window=2))
    assert found.exact
    assert len(found.collocations) > 5
    for word in found.collocations:
        alone, together = search(seeded, f"lemma:{word.text}").total, search(seeded, word.q)
        assert together.total == word.count
        dice = 2 * word.count / (found.checked + alone)
        expected = found.checked * alone / search(seeded, '[pos=".*"]', side="ru").total
        assert word.mi == round(math.log2(word.count / expected), 1)
        assert word.score == round(14 + math.log2(dice), 1)


def test_collocations_have_translations(embedded_sample):
    found = collocations(embedded_sample, CollocationsRequest("ключ")).collocations
    (wrench,) = (word for word in found if word.text == "гаечный")
    assert wrench.match_translations[0].text == "扳手"


def test_two_translators_side_by_side(seeded):
    compared = compare(seeded, ComparisonRequest("дом"))
    assert [column.name for column in compared.columns] == ["Ли", "汝龙"]
    for number, name in enumerate(["Ли", "汝龙"]):
        listed = {t.text: t.count for t in search(seeded, "дом", translator=name).translations}
        assert {
            c.text: c.counts[number] for c in compared.translations if c.counts[number]
        } == listed


def test_a_hit_has_its_neighbours_and_opens_in_the_reader(embedded, pairs):
    for hit in search(embedded, "茶", around=2, limit=60).hits:
        texts = [s.pair.sides[1].text for s in pairs if s.document.id == hit.document.id]
        assert [n.match for n in hit.before] == texts[max(0, hit.position - 2) : hit.position]
        assert [n.match for n in hit.after] == texts[hit.position + 1 : hit.position + 3]
    reading = read(embedded, ReadingRequest(hit.id), Search("茶"))
    marks = {shown.id: set(marked(shown.match)) for shown in reading.pairs if shown.match.spans}
    assert marks == {hit.id: {"茶"}}


def test_the_reader_pages_through_a_document(embedded, pairs):
    seen, start = [], 0
    while start is not None:
        reading = read(embedded, ReadingRequest(document="first", start=start))
        seen, start = seen + [shown.id for shown in reading.pairs], reading.next
    assert seen == [s.id for s in pairs if s.document.metadata.title == "first"]
