from diglot_core.languages.tibetan import segmenter
from indexer.training.tibetan import read_lists, runs_of, train


def test_the_segmenter_learns_the_words_of_its_lists(tmp_path, monkeypatch):
    (tmp_path / "list").write_text("ཀ་ཁ\nཅ་ཆུ\tNOUN\nཏ་ཐ་ད\nཔད\nཙན\n", "utf-8")
    weights = train("ཀ་ཁ་ཡིས་པད་ལ་ཅ་ཆུའི་ཏ་ཐ་ད་ཙན།" * 3, read_lists([tmp_path / "list"]))
    monkeypatch.setattr(segmenter, "_weights", lambda: weights)
    monkeypatch.setattr(segmenter, "_lemma", segmenter._lemma.__wrapped__)
    (run,) = runs_of("ཏ་ཐ་ད་ལ་ཀ་ཁ་ཅ་ཆུས་ཙན")
    lemmas = [word.lemma for word in segmenter.segment(run)]
    assert lemmas == ["ཏ་ཐ་ད", "ལ", "ཀ་ཁ", "ཅ་ཆུ", "ཙན"]
