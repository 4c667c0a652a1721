"""Word vectors: a general vocabulary that is shipped, and the rest of a corpus's in its store."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from diglot_core.index.pair_view import FUNCTION_WORDS
from diglot_core.languages import Language
from diglot_core.model.pairs import Token
from diglot_core.store import Store

Vectors = NDArray[np.float32]

SHIPPED = Path(__file__).with_name("general-words.npz")
_LONGEST = 40
_STEPS = 10
"""Finer steps would hardly move a cosine, and would double the shipped file."""
_EMPTY_WORDS = "он", "она", "я", "это", "быть", "весь", "один", "他", "我", "这", "是", "有", "一个"
"""They say nothing of a topic. The space is multilingual, so they stand for any language's."""
_EMPTINESS_COST, _LEAST_WEIGHT = 1.3, 0.1
_RELATED = 100


@dataclass(frozen=True)
class GeneralVectors:
    """Common words, so that a context can use words that the corpus has never seen."""

    rows: dict[str, int]
    vectors: NDArray[np.int8]
    centre: Vectors
    axes: Vectors
    """The mean and the principal axes that project the encoder's vectors into this space."""
    fingerprint: str
    """Identifies the encoder that made the vectors."""

    def reduce(self, meanings: Vectors) -> NDArray[np.int8]:
        return reduce(meanings, self.centre, self.axes)


def reduce(meanings: Vectors, centre: Vectors, axes: Vectors) -> NDArray[np.int8]:
    """Projects and quantises vectors, each on its own scale, since only direction counts."""
    reduced = (meanings - centre) @ axes * meanings.any(axis=1, keepdims=True)
    scale = _STEPS / np.abs(reduced).max(axis=1, keepdims=True).clip(1e-9)
    return np.asarray(np.rint(reduced * scale), np.int8)


@cache
def general() -> GeneralVectors:
    with np.load(SHIPPED) as file:
        words = file["words"].tobytes().decode().split("\n")
        return GeneralVectors(
            {word: row for row, word in enumerate(words)},
            file["vectors"],
            file["centre"].astype(np.float32),
            file["axes"].astype(np.float32),
            str(file["fingerprint"]),
        )


def has_vector(token: Token) -> bool:
    """Whether a word says enough about its sentence's topic to be given a vector."""
    return token.is_word and token.pos not in FUNCTION_WORDS and len(token.lemma) <= _LONGEST


def vectors_of(store: Store, language: Language, words: Sequence[str]) -> Vectors:
    """A row of length 1 for each folded word, or of zeros if nothing is known of it."""
    known = general()
    rows = np.array([known.rows.get(word, -1) for word in words], np.intp)
    matrix = known.vectors[rows].astype(np.float32)
    rare = {words[number]: number for number in np.flatnonzero(rows < 0).tolist()}
    stored = store.word_vectors(rare)
    for word, number in rare.items():
        if word in stored:
            matrix[number] = np.frombuffer(stored[word], np.int8)
        else:
            matrix[number] = _from_parts(word.split() if language.spaced else word)
    return unit(matrix)


def topical(vectors: Vectors) -> Vectors:
    """Removes what all sentences share, and shortens the vectors of words that are little else."""
    emptiness = vectors @ _empty_direction()
    weights = (1 - _EMPTINESS_COST * emptiness).clip(_LEAST_WEIGHT, 1)
    return np.asarray(
        unit(vectors - emptiness[..., None] * _empty_direction()) * weights[..., None]
    )


def related(meanings: Vectors) -> Vectors:
    """For each meaning, the topical vectors of the general vocabulary's nearest words."""
    known = general().vectors
    cosines = np.hstack([unit(topical(meanings)) @ part.T for part in np.array_split(known, 32)])
    rows = np.argpartition(cosines / _lengths(), -_RELATED)[:, -_RELATED:]
    found = topical(unit(known[rows].astype(np.float32)))
    return np.asarray(found * np.linalg.norm(meanings, axis=1)[:, None, None])


@cache
def _empty_direction() -> Vectors:
    known = general()
    rows = [known.rows[word] for word in _EMPTY_WORDS]
    return unit(unit(known.vectors[rows].astype(np.float32)).sum(axis=0))


@cache
def _lengths() -> Vectors:
    known = general().vectors
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", known, known, dtype=np.float32)).clip(1))


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))


def _from_parts(parts: Collection[str]) -> Vectors:
    """The sum of a phrase's words, or of a Chinese word's characters."""
    known = general()
    rows = [known.rows[part] for part in parts if part in known.rows]
    return np.asarray(known.vectors[rows].sum(axis=0, dtype=np.float32))
