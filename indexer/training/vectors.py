"""Makes the shipped vectors of common words, which depend on the shipped link model."""

import math
from collections import defaultdict
from pathlib import Path

import numpy as np
import regex

from diglot_core.dictionary.context import vectors
from diglot_core.languages import language
from diglot_core.languages.russian.language import is_known
from indexer.words.aligner import WordAligner

_WIDTH = 128
_RUSSIAN = regex.compile("[а-яё]{2,}")
_CHINESE = regex.compile(r"\p{Han}+")


def common_lemmas() -> dict[str, float]:
    """The commonest Russian and Chinese lemmas in wordfreq's lists, with their Zipf frequencies."""
    from wordfreq import get_frequency_dict, top_n_list

    ru, zh = language("ru"), language("zh")
    forms = [*filter(is_known, filter(_RUSSIAN.fullmatch, top_n_list("ru", 200_000, "large")))]
    readings = (reading for form in forms for reading in ru.readings(form))
    lemmas = {ru.fold(r.lemma) for r in readings if r.weight > 0.1 and r.pos != "PROPN"}
    chinese = [*filter(_CHINESE.fullmatch, top_n_list("zh", 25_000, "large"))]
    shares: dict[str, float] = defaultdict(lambda: 1e-9)
    for tongue, words in (ru, forms), (zh, chinese):
        of_forms = get_frequency_dict(tongue.tag, "large")
        for form in words:
            for reading in tongue.readings(form):
                shares[tongue.fold(reading.lemma)] += of_forms[form] * reading.weight
    listed = sorted(lemmas.union(map(zh.fold, chinese)))
    return {word: round(math.log10(shares[word]) + 9, 1) for word in listed}


def write(words: dict[str, float], aligner: WordAligner, path: Path) -> None:
    embeddings = aligner.embeddings.matrix(list(words))
    centre = embeddings.mean(axis=0).astype(np.float16)
    spreads, directions = np.linalg.eigh(np.cov(embeddings.T))
    # Half whitened, so that the widest axes, which encode script and word class, do not dominate.
    axes = (directions / spreads.clip(1e-12) ** 0.25)[:, -_WIDTH:].astype(np.float16)
    reduced = vectors.reduce(embeddings, centre.astype(np.float32), axes.astype(np.float32))
    with path.open("wb") as file:
        np.savez_compressed(
            file,
            words=np.frombuffer("\n".join(words).encode(), np.uint8),
            vectors=reduced,
            centre=centre,
            axes=axes,
            frequencies=np.array(list(words.values()), np.float16),
            fingerprint=aligner.fingerprint,
        )
