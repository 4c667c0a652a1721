import pytest
import torch

from diglot_core.languages import languages
from diglot_core.model.errors import ModelError
from diglot_core.model.pairs import Tier
from indexer.encoder import products
from indexer.encoder.hardware import Hardware, batch_by_shape
from indexer.sources import GoldLinks
from indexer.training import pruning
from indexer.words import embeddings
from indexer.words.aligner import WordAligner
from indexer.words.common_words import common_words
from indexer.words.gold import TokenPair, pharaoh
from indexer.words.tokenised import link_tokenised
from tests.support import SAMPLE

KEYS = ["Где", "мои", "ключи", "?"], ["我", "的", "钥匙", "在", "哪儿", "？"]


@pytest.fixture(scope="module")
def sample_words():
    ru, zh = languages(("ru", "zh"))
    rows = [line.split("\t") for line in (SAMPLE / "everyday.tsv").read_text("utf-8").splitlines()]
    return [(ru.words(ru.analyse(a)), zh.words(zh.analyse(b))) for a, b in rows[1:]]


def scores(links):
    return {(left, right): probability for left, right, probability, _ in links}


def agreement(first, second):
    """The share of either's confident links that the other has too."""
    pairs = [(scores(a), scores(b)) for a, b in zip(first, second, strict=True)]
    kept = [k in y for a, b in pairs for x, y in ((a, b), (b, a)) for k in x if x[k] > 0.7]
    return sum(kept) / len(kept)


def test_the_real_model_links_words(aligner):
    (links,) = aligner.align([KEYS])
    assert {(0, 4), (1, 0), (2, 2), (3, 5)} <= set(scores(links))
    assert (2, 0) not in scores(links)


def test_a_confident_link_to_an_unlike_word_is_only_possible(aligner):
    no_links = GoldLinks(frozenset(), frozenset())
    pair = TokenPair(("Она", "открыла", "окно"), ("玛格丽特", "打开", "窗户"), no_links)
    (links,) = link_tokenised([pair], aligner)
    tiers = {(link.left, link.right): link.tier for link in links}
    assert tiers == {(0, 0): Tier.POSSIBLE, (1, 1): Tier.SURE, (2, 2): Tier.SURE}


def test_a_pair_with_an_empty_side_has_no_links(aligner):
    found = aligner.align([(["Да"], ["是"]), ([], ["嗯"]), (["Нет"], ["不"])])
    assert [list(scores(links)) for links in found] == [[(0, 0)], [], [(0, 0)]]


def test_a_probability_does_not_depend_on_the_batch(aligner, sample_words):
    together = aligner.align(sample_words[:60])
    for pair, links in list(zip(sample_words, together, strict=False))[::6]:
        alone, batched = scores(aligner.align([pair])[0]), scores(links)
        assert all(abs(alone.get(k, 0.3) - batched.get(k, 0.3)) < 0.05 for k in alone | batched)


def test_a_pair_far_past_the_encoders_window_is_linked_to_its_end(aligner, sample_words):
    left, right = ([word for pair in sample_words[:150] for word in pair[s]] for s in (0, 1))
    assert min(len(left), len(right)) > 900
    (links,) = aligner.align([([*left, "маяк"], [*right, "灯塔"])])
    assert (len(left), len(right)) in scores(links)
    assert len({link.left for link in links}) > 0.6 * len(left)


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16, torch.int8])
def test_every_number_type_gives_the_same_links(aligner, sample_words, precision):
    other = WordAligner.load(hardware=Hardware(torch.device("cpu"), precision))
    pairs = sample_words[:12]
    assert agreement(other.align(pairs), aligner.align(pairs)) > 0.98


def test_a_processor_without_vnni_gives_the_same_links(aligner, sample_words, monkeypatch):
    monkeypatch.setattr(products, "has_vnni", lambda: False)
    other = WordAligner.load(hardware=Hardware(torch.device("cpu"), torch.int8))
    pairs = sample_words[:12]
    assert agreement(other.align(pairs), aligner.align(pairs)) > 0.98


def test_shipped_embeddings_are_those_of_the_encoder(aligner):
    words = ["ключ", "钥匙", "дверь", "门", "Schlüssel", "ребенок"]
    assert set(words) <= common_words().numbers.keys()
    shipped, encoded = common_words().vectors(words), aligner.encoder.embed_phrases(words).numpy()
    assert (shipped @ encoded.T).diagonal().min() > 0.93
    assert abs(shipped @ shipped.T - encoded @ encoded.T)[0, 1:].max() < 0.06


def test_pruning_chooses_the_features_that_explain_the_output():
    inputs = torch.randn(2000, 32, generator=torch.Generator().manual_seed(0))
    weight = torch.zeros(6, 32)
    weight[:, 8:16], covariance = 1 + torch.arange(48.0).view(6, 8) % 5, inputs.T.cov()
    seen = pruning.Moments(inputs.mean(0), covariance, torch.zeros(6), covariance @ weight.T)
    for group in 1, 4:
        kept = sorted(pruning.chosen(seen, torch.ones(6), 8, group))
        assert kept == list(range(8, 16))
    assert torch.allclose(pruning.refit(seen, 0 * weight, kept), weight[:, kept], atol=0.1)


def test_links_do_not_depend_on_which_words_are_remembered(aligner, sample_words, monkeypatch):
    no_links = GoldLinks(frozenset(), frozenset())
    pairs = [TokenPair(tuple(a), tuple(b), no_links) for a, b in sample_words[:80]]
    monkeypatch.setattr(aligner, "tokens_at_once", 400)
    remembering = list(link_tokenised(pairs, aligner, ("ru", "zh"), attach=True))
    monkeypatch.setattr(embeddings, "_REMEMBERED", 0)
    forgetting = list(link_tokenised(pairs, aligner, ("ru", "zh"), attach=True))
    assert [pharaoh(links) for links in forgetting] == [pharaoh(links) for links in remembering]


def test_running_out_of_memory_halves_the_batch():
    sizes = []

    def work(batch):
        sizes.append(len(batch))
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return [-item for item in batch]

    results = Hardware.detect().map_batches(work, range(8), batch_by_shape([(1, 1)] * 8, 100))
    assert results == [-item for item in range(8)]
    assert sizes == [8, 4, 2, 2, 4, 2, 2]


def test_multilingual_bert_works():
    bare = WordAligner.load("google-bert/bert-base-multilingual-cased")
    (links,) = bare.align(
        [(["I", "live", "in", "a", "big", "city"], ["Я", "живу", "в", "большом", "городе"])]
    )
    assert {(0, 0), (1, 1), (4, 3), (5, 4)} <= set(scores(links))
    assert bare.signature == "google-bert/bert-base-multilingual-cased+bare+words4"


def test_a_file_that_is_no_model_is_named(tmp_path):
    path = tmp_path / "notes.safetensors"
    path.write_text("notes")
    with pytest.raises(ModelError, match=r"notes\.safetensors"):
        WordAligner.load(str(path))
