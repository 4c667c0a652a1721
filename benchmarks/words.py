"""Word links: accuracy and speed, side by side with awesome-align and the statistical baseline.

    python benchmarks/words.py DATA [--awesome-align PYTHON] [--statistical]

DATA/words/test holds files named for their languages, with lines of tokens, tokens and links.
Loading the model is left out of every time.
"""

import argparse
import subprocess
import time
from collections.abc import Sequence
from dataclasses import astuple
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from diglot_core.languages import languages
from diglot_core.model.pairs import Langs, Link, Tier
from indexer.encoder.pretrained import LABSE
from indexer.readers import read
from indexer.sources import InputRow, PairSource
from indexer.words import statistical
from indexer.words.aligner import WordAligner, load_aligner
from indexer.words.evaluation import evaluate
from indexer.words.gold import TokenPair, read_gold
from indexer.words.tokenised import link_tokenised

Timed = tuple[Sequence[Sequence[Link]], float]
AWESOME_SETTINGS = {"defaults": ("8", "0.001"), "layer 6 above 0.1": ("6", "0.1")}


def run_diglot(model: str | None, pairs: Sequence[TokenPair], langs: Langs) -> Timed:
    aligner = load_aligner(model)  # anew for each set, so that no word is remembered
    list(link_tokenised([TokenPair(("a",), ("b",))], aligner, langs))
    started = time.perf_counter()
    links = list(link_tokenised(pairs, aligner, langs))
    return links, time.perf_counter() - started


def run_awesome(python: str, folder: Path, name: str, pairs: Sequence[TokenPair]) -> Timed:
    text, output = folder / "pairs.txt", folder / "links.txt"
    text.write_text(
        "".join(f"{' '.join(p.left)} ||| {' '.join(p.right)}\n" for p in pairs), "utf-8"
    )
    layer, threshold = AWESOME_SETTINGS[name]
    finished = subprocess.run(
        [
            *(python, Path(__file__).with_name("peers") / "awesome.py"),
            *("--model_name_or_path", folder, "--data_file", text, "--output_file", output),
            *("--align_layer", layer, "--softmax_threshold", threshold, "--num_workers", "0"),
        ],
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    lines = ([link.split("-") for link in line.split()] for line in output.read_text().splitlines())
    links = [[Link(int(i), int(j), 1, 0, mark=Tier.POSSIBLE) for i, j in line] for line in lines]
    return links, float(finished.stdout.split()[-1])


def lay_out_labse(folder: Path) -> None:
    """Writes LaBSE in the layout that awesome-align loads."""
    for name in "config.json", "vocab.txt", "tokenizer_config.json":
        (folder / name).symlink_to(hf_hub_download(LABSE, name))
    weights = load_file(hf_hub_download(LABSE, "model.safetensors"))
    torch.save({f"bert.{name}": w for name, w in weights.items()}, folder / "pytorch_model.bin")


def further_text(data: Path, langs: Langs) -> list[TokenPair]:
    """Returns more text for the statistical aligner, which learns from what it links."""
    if langs != ("ru", "zh"):
        return []
    names = "tatoeba", "master-margarita", "ntrex"
    sources = (s for name in names for s in read([data / "corpora" / f"{name}.tsv"], langs=langs))
    rows = (row for s in sources if isinstance(s, PairSource) for row in s.rows())
    ru, zh = languages(langs)
    return [
        TokenPair((*ru.words(ru.analyse(left)),), (*zh.words(zh.analyse(right)),))
        for left, right in (row.texts for row in rows if isinstance(row, InputRow))
    ]


def report(path: Path, gold: Sequence[TokenPair], system: str, run: Timed, ours: Timed) -> None:
    links, seconds = run
    figures = evaluate(gold, links[: len(gold)], partial=".partial." in path.name)
    speed = len(links) / seconds
    cells = *astuple(figures), speed, len(gold) / ours[1] / speed
    print(f"| {path.stem} | {system} | {' | '.join(f'{c:.1f}' for c in cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--awesome-align", metavar="PYTHON", help="one that has awesome-align")
    parser.add_argument("--statistical", action="store_true", help="needs eflomal")
    parser.add_argument("--model", action="append", default=[], help="another model to compare")
    options = parser.parse_args()

    print(f"{WordAligner.load().encoder.hardware}, {torch.get_num_threads()} threads\n")
    print("| Set | Aligner | AER | P | R | Sure P | Sure R | Pairs/s | Diglot's speed ratio |")
    print("|---" * 9 + "|")
    with TemporaryDirectory() as scratch:
        if options.awesome_align:
            lay_out_labse(Path(scratch))
        for path in sorted((options.data / "words" / "test").glob("*.tsv")):
            gold = read_gold(path)
            left, right = path.name.split(".")[0].split("-")
            ours = run_diglot(None, gold, (left, right))
            row = partial(report, path, gold, ours=ours)
            row("Diglot", ours)
            for name in AWESOME_SETTINGS if options.awesome_align else ():
                theirs = run_awesome(options.awesome_align, Path(scratch), name, gold)
                row(f"awesome-align, {name}", theirs)
            for model in options.model:
                row(model, run_diglot(model, gold, (left, right)))
            for model in statistical.MODELS if options.statistical else ():
                pairs = [*gold, *further_text(options.data, (left, right))]
                row(model, run_diglot(model, pairs, (left, right)))


if __name__ == "__main__":
    main()
