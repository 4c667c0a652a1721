"""Makes the shipped vectors of common words, which depend on the shipped link model."""

from pathlib import Path

import numpy as np
import regex

from diglot_core.dictionary.context import vectors
from diglot_core.languages import language
from diglot_core.languages.russian.language import is_known
from indexer.words.aligner import WordAligner

_WIDTH = 128
_RUSSIAN = regex.compile("[а-яё]+")
_CHINESE = regex.compile(r"\p{Han}+")


def common_forms(tag: str) -> list[str]:
    """The commonest Russian or Chinese words in wordfreq's lists."""
    from wordfreq import top_n_list

    if tag == "zh":
        return [*filter(_CHINESE.fullmatch, top_n_list("zh", 25_000, "large"))]
    return [*filter(is_known, filter(_RUSSIAN.fullmatch, top_n_list("ru", 200_000, "large")))]


def common_lemmas() -> list[str]:
    ru, zh = language("ru"), language("zh")
    forms = (form for form in common_forms("ru") if len(form) > 1)
    readings = (reading for form in forms for reading in ru.readings(form))
    lemmas = {ru.fold(r.lemma) for r in readings if r.weight > 0.1 and r.pos != "PROPN"}
    return sorted(lemmas.union(map(zh.fold, common_forms("zh"))))


def write(words: list[str], aligner: WordAligner, path: Path) -> None:
    embeddings = aligner.embeddings.matrix(words)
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
            fingerprint=aligner.fingerprint,
        )
