from random import Random

from tests.support import SAMPLE

ROWS = [line.split("\t") for line in (SAMPLE / "everyday.tsv").read_text("utf-8").splitlines()[1:]]
Random(0).shuffle(ROWS)  # neighbours in the file share their words


def lines(side, *runs):
    return "".join(f"{ROWS[number][side]}\n" for run in runs for number in run)
