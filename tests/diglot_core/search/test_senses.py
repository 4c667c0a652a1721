import pytest

from diglot_core.dictionary.senses import group_senses
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.model.pairs import Tier
from diglot_core.search import Search
from diglot_core.search.entry_reply import entry_reply
from tests.support import add_rows, all_hits, marked, search


def grouped(corpus, side, sure, possible=""):
    """Takes `word:count` for each translation."""
    listed = {
        key: TranslationStats(key, count=int(count), tier=tier)
        for tier, words in ((Tier.SURE, sure), (Tier.POSSIBLE, possible))
        for key, count in (word.split(":") for word in words.split())
    }
    senses = group_senses(corpus, corpus.languages(), side, ["ключ", "доктор"], listed)
    numbers = range(1, max(senses.values()) + 1)
    return " | ".join(" ".join(key for key in listed if senses.get(key) == n) for n in numbers)


@pytest.mark.parametrize(
    ("side", "sure", "possible", "senses"),
    [
        (0, "钥匙:9 泉:3 扳手:4 泉水:2", "门:5", "钥匙 | 泉 泉水 | 扳手"),
        (0, "世界:13 光:12 灯光:9", "", "光 灯光 | 世界"),
        (0, "面条:5", "面条儿:1", "面条 面条儿"),
        (0, "跳:5 跳起来:2", "", "跳 跳起来"),
        (0, "历史:9 故事:5", "", "历史 | 故事"),
        (1, "видеть:9 увидеть:8", "", "видеть увидеть"),
        (1, "письмо:8 верить:6 поверить:3", "", "верить поверить | письмо"),
        (1, "zzyzx:3 zzyzxen:2 qwfpq:1", "", "zzyzx zzyzxen | qwfpq"),
    ],
)
def test_translations_are_grouped_by_meaning(embedded_sample, side, sure, possible, senses):
    assert grouped(embedded_sample, side, sure, possible) == senses


def test_words_that_go_back_to_another_headword_are_one_sense(corpus_of):
    rows = [(f"{who} ждёт врача.", f"{zh}在等医生。") for who, zh in (("Он", "他"), ("Она", "她"))]
    apart = corpus_of(*rows)
    together = corpus_of(*rows, ("Врач пришёл.", "大夫来了。"), ("Он врач.", "他是大夫。"))
    assert grouped(apart, 0, "医生:3 大夫:2") == "医生 | 大夫"
    assert grouped(together, 0, "医生:3 大夫:2") == "医生 大夫"


def sense_of(results, hit):
    numbers = {translation.text: translation.sense for translation in results.translations}
    return numbers[marked(hit.translation)[0]]


@pytest.mark.parametrize("q", ["ключ", '[lemma="ключ|qwzx"]'])
def test_the_first_hits_cover_the_senses_and_pages_stay_exact(sample, q):
    entry, hits = search(sample, "ключ"), all_hits(sample, q, limit=3)
    assert [sense_of(entry, hit) for hit in hits[:4]] == [1, 2, 3, 4]
    assert hits == all_hits(sample, q)
    assert len({hit.id for hit in hits}) == len(hits) == entry.total


def test_each_sense_has_an_example_under_any_filter_or_page(sample):
    results = search(sample, "ключ", limit=2)
    examples = results.sense_examples
    shown = {each.sense: marked(each.hit.translation) for each in examples}
    assert shown[1] == ["钥匙"]
    assert [sense_of(results, each.hit) for each in examples] == [1, 2, 3, 4]
    assert search(sample, "ключ", translation="扳手").sense_examples == examples
    assert search(sample, "ключ", cursor=results.next).sense_examples == examples
    narrowed = search(sample, "ключ", document="lighthouse")
    assert {each.hit.document.title for each in narrowed.sense_examples} == {"lighthouse"}


def test_a_sense_gets_a_shorter_example_when_one_is_added(corpus_of, aligner):
    corpus = corpus_of(("Вчера вечером я потерял ключ от дома.", "昨天晚上我丢了家里的钥匙。"))
    assert search(corpus, "ключ").sense_examples[0].hit.match.text.startswith("Вчера")
    add_rows(corpus, aligner, [("Где мой ключ?", "我的钥匙在哪儿？")], title="more")
    assert search(corpus, "ключ").sense_examples[0].hit.match.text == "Где мой ключ?"


def test_a_back_translation_must_tell_senses_apart(embedded_sample):
    def back(q):
        found = entry_reply(embedded_sample, Search(q)).back_translations
        return {word for words in found.values() for word in words}

    assert back("книга") == set()
    assert "ключ" not in back("ключ")
    assert back("打")
