"""Makes the vectors that context lookup reads.

`python -m indexer.words.word_vectors` writes the shipped general vocabulary again. Run it whenever
the shipped link model changes.
"""

from collections.abc import Iterable

import numpy as np
import regex

from corpus.context import vectors
from corpus.languages import Languages, language
from corpus.store import Store
from corpus.types import SIDES, Pair
from indexer.encoder.hardware import Hardware
from indexer.words.aligner import WordAligner, find_model
from indexer.words.models import Aligner

_WIDTH = 128
_RUSSIAN = regex.compile("[а-яё]{2,}")
_CHARACTER = regex.compile(r"\p{Han}")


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
    """The Russian lemmas and the Chinese characters that the encoder has whole."""
    from corpus.languages.russian import is_known

    _, weights, pretrained = find_model(None)
    ru, zh = language("ru"), language("zh")
    pieces = pretrained.tokenizer.get_vocab()
    forms = (piece for piece in pieces if _RUSSIAN.fullmatch(piece.lower()) and is_known(piece))
    lemmas = {ru.fold(r.lemma) for form in forms for r in ru.readings(form) if r.weight > 0.1}
    words = sorted(lemmas | {zh.fold(piece) for piece in pieces if _CHARACTER.fullmatch(piece)})
    aligner = WordAligner(weights, pretrained, Hardware.detect())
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
