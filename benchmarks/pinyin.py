"""Checks pinyin: `words LIST CEDICT` against a dictionary, and `uses CORPUS` by a sample."""

import random
import re
from collections import defaultdict
from functools import partial
from pathlib import Path

import click

from diglot_core.corpus import Corpus
from diglot_core.languages import language
from diglot_core.languages.chinese.typed_pinyin import has_pinyin, parse_pinyin, pinyin_of
from diglot_core.model.settings import Settings

_FILE = click.Path(exists=True, path_type=Path)
_ENTRY = re.compile(r"^\S+ (\S+) \[(.+?)\]", re.MULTILINE)
_CHARACTERS = "的了着地都还得为过只当长发种行重数干倒处"
"""Common characters whose second reading is common too."""
_AROUND = 9


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("listed", type=_FILE)
@click.argument("cedict", type=_FILE)
def words(listed: Path, cedict: Path) -> None:
    """LISTED has a word at the start of each line. CEDICT is CC-CEDICT's text file."""
    readings = defaultdict(list)
    for word, pinyin in _ENTRY.findall(cedict.read_text("utf-8")):
        readings[word].append(_letters_and_tones(word, pinyin))
    known = [
        word for word in re.findall(r"(?m)^\S+", listed.read_text("utf-8")) if word in readings
    ]
    shown = {word: pinyin_of(word, language("zh")) for word in known}
    wrong = [word for word in known if _letters_and_tones(word, shown[word]) not in readings[word]]
    click.echo(" ".join(f"{word} {shown[word]}" for word in wrong))
    click.echo(f"{len(known) - len(wrong)} of {len(known)} have one of the dictionary's readings.")


def _letters_and_tones(word: str, pinyin: str) -> tuple[str, list[int]]:
    """Leaves out the tones of 一 and 不, which speech changes."""
    if not (typed := parse_pinyin(pinyin)):
        return pinyin, []
    shifting = tuple(key for character, key in (("一", "yi"), ("不", "bu")) if character in word)
    tones = (t for at, t in typed.tones.items() if not typed.letters[: at + 1].endswith(shifting))
    return typed.letters, [tone for tone in tones if tone < 5]


@main.command()
@click.argument("folder", type=_FILE)
@click.option("--each", default=15, help="Uses of each character.")
@click.option("--seed", default=0)
@click.option("--characters", default=_CHARACTERS)
def uses(folder: Path, each: int, seed: int, characters: str) -> None:
    """Prints random uses with their readings, for someone to judge."""
    corpus = Corpus(Settings(folder))
    side = [*map(has_pinyin, corpus.languages())].index(True)
    found = defaultdict(list)
    for stored in corpus.store.every_pair(corpus.store.documents()):
        text = stored.pair.sides[side]
        for word in corpus.languages()[side].read_aloud(text, partial(stored.pair.partners, side)):
            for (start, end), syllable in word.syllables:
                before, after = text.text[:start][-_AROUND:], text.text[end : end + _AROUND]
                character = text.text[start:end]
                found[character].append(f"{before}[{character} {syllable}]{after}")
    for character in characters:
        sample = random.Random(seed).sample(found[character], min(each, len(found[character])))
        click.echo("\n".join(sample))


if __name__ == "__main__":
    main()
