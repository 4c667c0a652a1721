"""Makes the vectors that context lookup reads.

`python -m indexer.words.word_vectors` writes the shipped general vocabulary again. Run it whenever
the shipped link model changes. It needs the wordfreq package.
"""

from collections.abc import Iterable

import numpy as np
import regex

from diglot_core.dictionary.context import vectors
from diglot_core.languages import Languages, language
from diglot_core.model.pairs import SIDES, Pair
from diglot_core.store import Store
from indexer.words.aligner import WordAligner
from indexer.words.models import Aligner

_WIDTH = 128
_RUSSIAN = regex.compile("[а-яё]{2,}")
_CHINESE = regex.compile(r"\p{Han}+")


def new_word_vectors(
    pairs: Iterable[Pair], languages: Languages, aligner: Aligner, store: Store
) -> dict[str, bytes]:
    """For the words that have none yet. Another encoder's vectors would not fit the others."""
    general = vectors.general()
    if not isinstance(aligner, WordAligner) or aligner.fingerprint != general.fingerprint:
        return {}
    words = {
        languages[side].fold(token.lemma)
        for pair in pairs
        for side in SIDES
        for token in pair.sides[side].tokens
        if pair.is_paired and vectors.has_vector(token)
    }
    words = {word for word in words if word not in general.rows}
    new = sorted(words.difference(store.word_vectors(words)))
    if not new:
        return {}
    reduced = general.reduce(aligner.meanings.matrix(new))
    return {word: vector.tobytes() for word, vector in zip(new, reduced, strict=True)}


def write_general_vocabulary() -> None:
    """The lemmas of the commonest Russian and Chinese words, by the lists of wordfreq."""
    from wordfreq import top_n_list

    from diglot_core.languages.russian.language import is_known

    ru, zh = language("ru"), language("zh")
    forms = filter(is_known, filter(_RUSSIAN.fullmatch, top_n_list("ru", 200_000, "large")))
    readings = (reading for form in forms for reading in ru.readings(form))
    lemmas = {ru.fold(r.lemma) for r in readings if r.weight > 0.1 and r.pos != "PROPN"}
    chinese = map(zh.fold, filter(_CHINESE.fullmatch, top_n_list("zh", 25_000, "large")))
    words = sorted(lemmas.union(chinese))
    aligner = WordAligner.load()
    meanings = aligner.meanings.matrix(words)
    centre = meanings.mean(axis=0).astype(np.float16)
    spreads, directions = np.linalg.eigh(np.cov(meanings.T))
    # Half whitened, so that the few widest axes, which tell script and word class, do not rule.
    axes = (directions / spreads.clip(1e-12) ** 0.25)[:, -_WIDTH:].astype(np.float16)
    np.savez_compressed(
        vectors.SHIPPED,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        vectors=vectors.reduce(meanings, centre.astype(np.float32), axes.astype(np.float32)),
        centre=centre,
        axes=axes,
        fingerprint=aligner.fingerprint,
    )


if __name__ == "__main__":
    write_general_vocabulary()
