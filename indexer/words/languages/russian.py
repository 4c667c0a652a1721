"""Chooses a Russian word's grammar tags by its sentence: книги is a genitive or a plural.

The analyser lists what the form of the chosen lemma can be, and slovnet's tagger weighs those.
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from msgspec.structs import replace
from navec import Navec
from numpy.typing import NDArray
from slovnet import Morph

from diglot_core.languages.base import CACHED_WORDS, Analysis
from diglot_core.languages.russian.analyser import analyser
from diglot_core.languages.russian.language import Russian, is_known
from diglot_core.model.pairs import Side

SHIPPED = Path(__file__).with_name("russian-tagger")
TAGGER, VECTORS = "slovnet-morph.tar", "navec.tar"

_CASES = "nomn", "gent", "datv", "accs", "ablt", "loct"
_FEATURES = {
    "Case": {
        "nomn": "Nom", "gent": "Gen Par", "gen2": "Gen Par", "datv": "Dat", "accs": "Acc",
        "acc2": "Acc", "ablt": "Ins", "loct": "Loc", "loc2": "Loc", "voct": "Voc",
    },
    "Number": {"sing": "Sing", "plur": "Plur"},
    "Gender": {"masc": "Masc", "femn": "Fem", "neut": "Neut"},
    "Animacy": {"anim": "Anim", "inan": "Inan"},
    "Mood": {"indc": "Ind", "impr": "Imp"},
}  # fmt: skip
"""For each of OpenCorpora's tags, the values that Universal Dependencies has for it."""
_UNSAID = 0.1
"""How well a tag of slovnet's fits a reading if it lacks one of the reading's features."""
_PRIOR_POWER = 0.3
"""slovnet knows most words' habits itself, so the analyser's weights count for little."""
_INDECLINABLE = 0.1


class _Choice(NamedTuple):
    grammars: list[str]
    fits: NDArray[np.float32]
    """A row for each of them, and a column for each of slovnet's tags."""


def with_tags_in_context(side: Side, language: Russian, folder: Path = SHIPPED) -> Side:
    """Lemmas and parts of speech stay as they are."""
    words, tokens = language.words(side), list(side.tokens)
    choices = [
        _choice(language, word, token.lemma, token.pos, token.grammar, folder)
        for word, token in zip(words, tokens, strict=True)
    ]
    if not any(choices):
        return side
    # One sentence at a time, since rounding in a batch would make a tag depend on other pairs.
    tagger = _tagger(folder)
    (given,) = tagger.infer.encoder([[_known_as(word, folder) for word in words]])
    (scores,) = tagger.infer.model(given.word_id, given.shape_id, given.pad_mask)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    for number, choice in enumerate(choices):
        if choice:
            best = choice.grammars[(choice.fits @ odds[number]).argmax()]
            tokens[number] = replace(tokens[number], grammar=best)
    return Side(side.text, tuple(tokens))


def stand_in(word: str) -> str:
    """A made-up word that has the same possible tags. The shipped vectors have one for each set."""
    tags = " ".join(sorted({str(parse.tag) for parse in analyser().parse(word)}))
    return "ъъ" + "".join(chr(ord("а") + int(digit, 16)) for digit in f"{crc32(tags.encode()):x}")


@cache
def _tagger(folder: Path) -> Morph:
    return Morph.load(str(folder / TAGGER)).navec(Navec.load(str(folder / VECTORS)))


@lru_cache(CACHED_WORDS)
def _known_as(word: str, folder: Path) -> str:
    """The word as the tagger's vocabulary has it. The tagger looks at its capitals too."""
    known = _tagger(folder).infer.encoder.words_vocab.item_ids
    plain = word.replace("ё", "е").replace("Ё", "Е")
    if word.lower() in known or not word.isalpha():
        return word or "-"
    if plain.lower() in known:
        return plain
    other = stand_in(word.lower())
    return (other.capitalize() if word[0].isupper() else other) if other in known else word


@lru_cache(CACHED_WORDS)
def _choice(
    language: Russian, word: str, lemma: str, pos: str, grammar: str, folder: Path
) -> _Choice | None:
    if not grammar:
        return None
    if pos == "PROPN" and not is_known(word):
        readings = _cases_of_name(language.fold(word) == language.fold(lemma), grammar)
    else:
        kind, key = grammar.split()[0], language.fold(lemma)
        readings = [
            each
            for each in language.parses(word)
            if language.fold(each.lemma) == key
            and each.grammar.split()[0] == kind
            and (each.pos == pos or kind == "NOUN")
        ]
    weights = {each.grammar: round(each.weight, 3) for each in reversed(readings)}
    return _weighed(tuple(sorted(weights.items())), folder) if len(weights) > 1 else None


def _cases_of_name(is_bare: bool, grammar: str) -> list[Analysis]:
    """An unknown name may be in any case, except that a form with an ending is no nominative."""
    rest = [tag for tag in grammar.split() if tag not in _FEATURES["Case"]]
    weights = dict.fromkeys(_CASES, _INDECLINABLE) | {"nomn": 1.0 if is_bare else 0.0}
    return [Analysis("", "", " ".join([*rest, case]), w) for case, w in weights.items() if w]


@lru_cache(1 << 12)
def _weighed(readings: tuple[tuple[str, float], ...], folder: Path) -> _Choice:
    grammars = [grammar for grammar, _ in readings]
    priors = np.array([max(weight, 0.001) ** _PRIOR_POWER for _, weight in readings], np.float32)
    fits = priors[:, None] * np.ones(len(_tagger(folder).infer.decoder.tags_vocab), np.float32)
    for feature, values in _FEATURES.items():
        own = [next((values[t] for t in each.split() if t in values), "") for each in grammars]
        if len(set(own)) > 1:
            fits *= [_fit(feature, each, folder) for each in own]
    return _Choice(grammars, fits)


@cache
def _fit(feature: str, values: str, folder: Path) -> NDArray[np.float32]:
    """How well each of slovnet's tags, such as NOUN|Case=Acc|Number=Sing, fits these values."""
    tags = _tagger(folder).infer.decoder.tags_vocab.items
    said = [tag.partition(f"|{feature}=")[2].partition("|")[0] for tag in tags]
    fits = [1 if not values else each in values.split() if each else _UNSAID for each in said]
    return np.array(fits, np.float32)
