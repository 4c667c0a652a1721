"""Word links on this machine's device: its speed, and whether it scores as the processor does.

    python benchmarks/gpu.py [--pairs N] [--awesome-align PYTHON]

It needs no download and no data. The encoder has LaBSE's shape and seeded random weights, under the
shipped adapter and classifier, and the text is seeded too. So it says nothing about accuracy.
"""

import argparse
import random
import time
from dataclasses import replace
from itertools import accumulate, islice, product
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import torch
from msgspec import structs
from transformers import BertConfig, BertModel, BertTokenizer
from words import run_awesome

from indexer.encoder.hardware import Hardware
from indexer.encoder.pretrained import load_pretrained
from indexer.words.aligner import WordAligner
from indexer.words.gold import TokenPair
from indexer.words.tokenised import link_tokenised
from indexer.words.weights import SHIPPED, Weights

_VOCABULARY = 501_153
_SPECIAL = "[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"
_ENDINGS = "s", "ed", "ing"
_WORDS = ["".join(w) for w in islice(product(ascii_lowercase, repeat=5), _VOCABULARY - 8)]
_COMPARED = 200


def lay_out_model(folder: Path) -> str:
    """Writes a random encoder that both aligners can load, and returns Diglot's --model for it."""
    torch.manual_seed(0)
    vocabulary = [*_SPECIAL, *(f"##{ending}" for ending in _ENDINGS), *_WORDS]
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n")
    BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    config = BertConfig.from_dict({"vocab_size": len(vocabulary)})
    config.save_pretrained(folder)
    weights = BertModel(config).state_dict()
    torch.save({f"bert.{name}": w for name, w in weights.items()}, folder / "pytorch_model.bin")
    shipped, fingerprint = Weights.read(SHIPPED), load_pretrained(str(folder), 1).fingerprint
    shape = structs.replace(shipped.shape, encoder=str(folder), fingerprint=fingerprint)
    replace(shipped, shape=shape).write(folder / "links.safetensors")
    return str(folder / "links.safetensors")


def seeded_pairs(count: int) -> list[TokenPair]:
    """About 23 words a side, by Zipf's law, a third with an ending. Most have a partner."""
    chance = random.Random(0)
    weights = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
    endings = ("",) * 6 + _ENDINGS

    def side(stems: list[str]) -> tuple[str, ...]:
        return tuple(stem + chance.choice(endings) for stem in stems if chance.random() < 0.9)

    lengths = (3 + round(chance.gammavariate(3, 7.5)) for _ in range(count))
    stems = (chance.choices(_WORDS, cum_weights=weights, k=length) for length in lengths)
    return [TokenPair(side(each), side(each)) for each in stems]


def scores(aligner: WordAligner, pairs: list[TokenPair]) -> dict[tuple[int, int, int], float]:
    found = enumerate(aligner.align([(pair.left, pair.right) for pair in pairs]))
    return {(n, link.left, link.right): link.probability for n, links in found for link in links}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--awesome-align", metavar="PYTHON", help="one that has awesome-align")
    options = parser.parse_args()
    pairs = seeded_pairs(_COMPARED + options.pairs)
    compared, timed = pairs[:_COMPARED], pairs[_COMPARED:]
    with TemporaryDirectory() as scratch:
        model = lay_out_model(Path(scratch))
        plain = Hardware(torch.device("cpu"), torch.float32)
        expected = scores(WordAligner.load(model, plain), compared)
        aligner = WordAligner.load(model)
        found = scores(aligner, compared)
        shared = expected.keys() & found.keys()
        gaps = [abs(expected[cell] - found[cell]) for cell in shared]
        print(
            f"{aligner.encoder.hardware} against {plain}: {len(shared):,} links shared of "
            f"{len(expected.keys() | found.keys()):,}, with probabilities "
            f"{sum(gaps) / len(gaps):.4f} apart on average and {max(gaps):.3f} at most"
        )
        started = time.perf_counter()
        links = sum(map(len, link_tokenised(timed, aligner)))
        speed = len(timed) / (time.perf_counter() - started)
        print(f"Diglot: {speed:,.0f} pairs a second, {links / len(timed):.1f} links a pair")
        if options.awesome_align:
            tenth = timed[: len(timed) // 10]
            _, seconds = run_awesome(options.awesome_align, Path(scratch), "defaults", tenth)
            theirs = len(tenth) / seconds
            print(f"awesome-align: {theirs:,.1f} pairs a second, so {speed / theirs:.1f} times")


if __name__ == "__main__":
    main()
