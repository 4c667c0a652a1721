"""How often the right sense of a word comes first, given a sentence that the corpus lacks.

    python benchmarks/context.py CORPUS [--half tune]

CORPUS is a Russian-Chinese corpus's folder. It is only read. The hundred sentences in context.tsv
are model-written. A line has its half, the word, patterns that find the right translations, and
the sentence. The halves share no word. Choose weights on `tune` only.
"""

import argparse
import re
from pathlib import Path

from diglot import Diglot
from diglot_core.model.pairs import Tier


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--half", choices=("tune", "report"), default="report")
    options = parser.parse_args()
    diglot = Diglot(options.corpus)
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    cases = [line.split("\t")[1:] for line in lines if line.startswith(options.half)]
    right = sure = 0
    for word, patterns, sentence in cases:
        is_right = re.compile("|".join(patterns.split())).search
        entry = diglot.search(word, limit=0, context=sentence).translations
        is_sure = any(is_right(t.text) for t in entry if t.tier == Tier.SURE)
        sure += is_sure
        if is_right(entry[0].text):
            right += 1
        else:
            print(f"{word} → {entry[0].text}: {sentence}{'' if is_sure else ' (not sure)'}")
    print(f"Right sense first: {right} of {len(cases)}. It has a sure translation in {sure}.")


if __name__ == "__main__":
    main()
