import numpy as np
import pytest

from diglot_core.languages import language
from diglot_core.model.errors import InputError
from indexer.sentences import presplit
from indexer.sentences.lattice import likeliest_steps
from indexer.sentences.model import BeadModel
from indexer.sentences.text import PairableText
from indexer.training.beads import train
from tests.support import SAMPLE


def test_training_writes_a_model_that_aligns(aligner, tmp_path):
    rows = [line.split("\t") for line in (SAMPLE / "everyday.tsv").read_text("utf-8").splitlines()]
    files = {
        "src/1": [row[0] for row in rows[1:41]],
        "tgt/1": [row[1] for row in rows[1:41]],
        "gold/1.align": [f"[{n}]:[{n}]" for n in range(40)],
    }
    for name, lines in files.items():
        path = tmp_path / "ru-zh" / name
        path.parent.mkdir(parents=True)
        path.write_text("\n".join(lines), encoding="utf-8")
    train(tmp_path, aligner.encoder, tmp_path / "beads")

    left, right = (
        PairableText(
            presplit("\n".join(row[n] for row in rows[100:120])), language(tag), aligner.encoder
        ).read(range(20))
        for n, tag in enumerate(rows[0])
    )
    weighed = BeadModel.read(tmp_path / "beads").weigh(left, right, np.ones((20, 20), bool))
    assert all(step.left == step.right for step in likeliest_steps(*weighed, (0, 0)))


def test_a_folder_without_gold_is_refused(aligner, tmp_path):
    with pytest.raises(InputError, match="holds no files like"):
        train(tmp_path, aligner.encoder, tmp_path / "beads")
