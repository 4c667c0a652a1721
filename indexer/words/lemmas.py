"""Chooses among a word's readings by its translation: стали linked to 钢 is сталь."""

import math
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from diglot_core.languages import Language
from diglot_core.languages.base import Analysis, read_as
from diglot_core.model.pairs import Token
from indexer.words.embeddings import EmbeddingCache

_SIMILARITY_WEIGHT = 20
_UNRELATED = 0.45
"""Below this, a difference in similarity is noise."""
_FORM_MARGIN = 0.08
_SAME_NAME = 0.6
_SAME_LAST_SOUND, _SAME_PART_OF_SPEECH = 1.5, 2.0
"""Bonuses, in the units of a reading's log weight."""
_TELLING = "NOUN", "VERB"
_RULED_OUT = 0.1
"""A reading that is this much less similar to the translation is not kept as an alternative."""


class LemmaChoice:
    """The choice for one linked token."""

    def __init__(
        self, forms: Sequence[str], number: int, language: Language, *, faces_name: bool
    ) -> None:
        self._form, self._language = forms[number], language
        self._rare = language.rare_readings(self._form)
        self._readings = language.readings_at(forms, number)
        self._names = language.name_readings(self._form) if faces_name else ()

    def words_needed(self) -> Iterator[str]:
        return (reading.lemma for reading in (*self._readings, *self._rare, *self._names))

    def choose(
        self, token: Token, partners: Sequence[Token], other: Language, embeddings: EmbeddingCache
    ) -> Token:
        def similarity(lemma: str, among: Sequence[Token] = partners) -> float:
            return max(_UNRELATED, *(embeddings.similarity(lemma, each.lemma) for each in among))

        def score(reading: Analysis) -> float:
            weight = math.log(max(reading.weight, 1e-9))
            # The form's own vector also holds the meanings of the other words that it can be.
            is_common = reading.pos != "PROPN" and reading not in self._rare
            is_form = is_common and reading.lemma.lower() == self._form.lower()
            closeness = max(_UNRELATED, similarity(reading.lemma) - _FORM_MARGIN * is_form)
            agrees = reading.pos in _TELLING and all(each.pos == reading.pos for each in partners)
            return weight + _SAME_PART_OF_SPEECH * agrees + _SIMILARITY_WEIGHT * closeness

        def score_as_name(reading: Analysis) -> float:
            ends_in_a = self._language.ends_in_a(replace(token, lemma=reading.lemma))
            return score(reading) + _SAME_LAST_SOUND * (ends_in_a == other.ends_in_a(partners[-1]))

        names = [each for each in partners if other.is_name(each)]
        may_be_name = names or self._readings[0].pos == "PROPN"
        possible = [each for each in self._readings if may_be_name or each.pos != "PROPN"]
        chosen = max([*possible, *self._rare], key=score)
        if names and self._names:
            name = max(self._names, key=score_as_name)
            is_same_name = similarity(name.lemma, names) >= _SAME_NAME
            if chosen.pos == "PROPN" or (is_same_name and chosen.pos != "ADJ"):
                chosen = name
        least = similarity(chosen.lemma) - _RULED_OUT
        kept = [each for each in self._readings if similarity(each.lemma) > least]
        return read_as((token.start, token.end), chosen, kept)
