"""Decides what each link joins: which lemma, which part of a word, or which phrase.

Each is chosen by the similarity of the two ends out of context, and from this pair alone.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from diglot_core.index.pair_view import STRONG_PROBABILITY
from diglot_core.languages import Languages
from diglot_core.languages.base import Analysis, Rest, WordPart, read_as
from diglot_core.model.pairs import SIDES, Link, Pair, Side, Span
from indexer.words.embeddings import EmbeddingCache

_SIMILARITY_WEIGHT = 20
# How much more similar than the whole word a part must be to replace it, by what it leaves out.
_PART_MARGINS = {
    Rest.COUNTING: -0.08,
    Rest.GRAMMAR: -0.02,
    Rest.WORD: 0.1,
    Rest.HALF: math.inf,
    Rest.VERB_ENDING: -0.05,
}
_SHARED_MARGIN = 0.05
"""The margin where a word is linked to several: 茶 in 喝茶, for чай in пить чай."""
_CONTENT = "NOUN", "VERB", "ADJ", "NUM"
_NAMED = *_CONTENT, "PROPN", "X"
"""A name or an untagged word can take half of a compound, but no smaller part."""
_PIECES, _LEAST_ALIKE_PIECE = (Rest.WORD, Rest.HALF), 0.7
_PHRASE_MARGIN = 0.02
_PIECE_PROBABILITY = 0.9
_LONGEST_PHRASE = 5


def resolve_link_ends(
    pairs: Sequence[Pair], embeddings: EmbeddingCache, languages: Languages
) -> list[Pair]:
    resolvers = [_Resolver(pair.sides, pair.links, languages) for pair in pairs]
    embeddings.begin_batch()
    embeddings.prepare(word for each in resolvers for word in each.words_needed())
    for resolver in resolvers:
        resolver.choose_words(embeddings)
    embeddings.prepare(phrase for each in resolvers for phrase in each.phrases_needed())
    for resolver in resolvers:
        resolver.choose_phrases(embeddings)
    return [
        replace(pair, sides=tuple(each.sides), links=tuple(each.links))
        for pair, each in zip(pairs, resolvers, strict=True)
    ]


class _Resolver:
    """Resolves words, then phrases. Each step first lists what it needs embedded, for batching."""

    def __init__(self, sides: Sequence[Side], links: Sequence[Link], languages: Languages) -> None:
        self.sides, self.links, self._languages = list(sides), list(links), languages
        self._ends: list[dict[int, list[int]]] = [defaultdict(list), defaultdict(list)]
        """For each side and token, the indices of its links."""
        for number, link in enumerate(links):
            for side in SIDES:
                self._ends[side][link.end(side)].append(number)
        self._readings = [self._linked_readings(side) for side in SIDES]
        self._parts = [self._linked_parts(side) for side in SIDES]
        self._phrases: list[tuple[int, int, list[int], str]] = []

    def words_needed(self) -> Iterator[str]:
        for side in SIDES:
            for token in self._ends[side]:
                yield self._lemma(side, token)
                yield from (reading.lemma for reading in self._readings[side].get(token, ()))
                yield from (part.lemma for part in self._parts[side][token])

    def choose_words(self, embeddings: EmbeddingCache) -> None:
        for side in SIDES:
            self._choose_lemmas(side, embeddings)
        self.links = [self._with_parts(link, embeddings) for link in self.links]
        self._phrases = [phrase for side in SIDES for phrase in self._possible_phrases(side)]

    def phrases_needed(self) -> Iterator[str]:
        for side, anchor, _, text in self._phrases:
            yield from (self._lemma(1 - side, anchor), text)

    def choose_phrases(self, embeddings: EmbeddingCache) -> None:
        best: dict[tuple[int, int], tuple[int, float, list[int]]] = {}
        for side, anchor, numbers, text in self._phrases:
            similarity = embeddings.similarity(self._lemma(1 - side, anchor), text)
            is_unit = self._is_unit(1 - side, anchor, numbers) or self._is_word(side, numbers)
            if is_unit or similarity > self._phrase_threshold(side, anchor, embeddings):
                found = len(numbers) * is_unit, similarity, numbers
                best[side, anchor] = max(best.get((side, anchor), found), found)
        for (side, _), (_, similarity, numbers) in best.items():
            for number in numbers:
                phrases = list(self.links[number].phrases)
                phrases[side] = self._calibrated(similarity)
                self.links[number] = replace(self.links[number], phrases=tuple(phrases))

    def _phrase_threshold(self, side: int, anchor: int, embeddings: EmbeddingCache) -> float:
        """Returns the similarity that a phrase must beat: that of its best word, plus a margin."""
        links = (self.links[number] for number in self._ends[1 - side][anchor])
        word = self._lemma(1 - side, anchor)
        alone = (embeddings.similarity(word, self._lemma(side, link.end(side))) for link in links)
        return max(alone) + _PHRASE_MARGIN

    def _lemma(self, side: int, token: int) -> str:
        return self.sides[side].tokens[token].lemma

    def _is_unit(self, side: int, anchor: int, numbers: Sequence[int]) -> bool:
        """Whether the run translates an idiom, or a name that the segmenter split."""
        token = self.sides[side].tokens[anchor]
        if token.pos == "PROPN" and not self._languages[1 - side].spaced:
            return all(self.links[number].probability >= STRONG_PROBABILITY for number in numbers)
        return token.grammar == "i" and len(token.lemma) > 3

    def _is_word(self, side: int, numbers: Sequence[int]) -> bool:
        """Whether the run can be one word, and is confidently linked to the anchor alone."""
        links = [self.links[number] for number in numbers]
        run = [self.sides[side].tokens[link.end(side)] for link in links]
        return self._languages[side].can_be_word(run) and all(
            link.probability >= _PIECE_PROBABILITY and len(self._ends[side][link.end(side)]) == 1
            for link in links
        )

    def _margin(self, side: int, link: Link, rest: Rest) -> float:
        tokens, sharers = self.sides[1 - side].tokens, _NAMED if rest == Rest.HALF else _CONTENT
        rivals = (self.links[number] for number in self._ends[side][link.end(side)])
        is_shared = any(
            rival.end(1 - side) != link.end(1 - side)
            and rival.probability >= STRONG_PROBABILITY
            and tokens[rival.end(1 - side)].pos in sharers
            for rival in rivals
        )
        return min(_PART_MARGINS[rest], _SHARED_MARGIN if is_shared else math.inf)

    def _linked_readings(self, side: int) -> dict[int, Sequence[Analysis]]:
        text = self.sides[side]
        forms = [text.form(token) for token in text.tokens]
        ambiguous = (token for token in self._ends[side] if text.tokens[token].alternatives)
        return {token: self._languages[side].readings_at(forms, token) for token in ambiguous}

    def _linked_parts(self, side: int) -> dict[int, list[WordPart]]:
        language, text = self._languages[side], self.sides[side]
        return {token: language.parts(text, text.tokens[token]) for token in self._ends[side]}

    def _choose_lemmas(self, side: int, embeddings: EmbeddingCache) -> None:
        """Chooses ambiguous lemmas by their translations: стали linked to 钢 is сталь."""
        tokens = list(self.sides[side].tokens)
        for number, readings in self._readings[side].items():
            links = (self.links[n] for n in self._ends[side][number])
            partners = [self._lemma(1 - side, link.end(1 - side)) for link in links]
            scores = [
                math.log(max(reading.weight, 1e-9))
                + _SIMILARITY_WEIGHT
                * max(embeddings.similarity(reading.lemma, p) for p in partners)
                for reading in readings
            ]
            span = tokens[number].start, tokens[number].end
            everything = self._languages[side].readings(self.sides[side].form(tokens[number]))
            tokens[number] = read_as(span, readings[scores.index(max(scores))], everything)
        self.sides[side] = Side(self.sides[side].text, tuple(tokens))

    def _with_parts(self, link: Link, embeddings: EmbeddingCache) -> Link:
        words = [self._lemma(side, link.end(side)) for side in SIDES]
        parts: list[Span | None] = [None, None]
        for side in SIDES:
            best = embeddings.similarity(*words)
            partner = self.sides[1 - side].tokens[link.end(1 - side)]
            for part in self._parts[side][link.end(side)]:
                if part.rest == Rest.VERB_ENDING and partner.pos != "VERB":
                    continue
                margin = self._margin(side, link, part.rest)
                similarity = embeddings.similarity(part.lemma, words[1 - side])
                is_plausible = part.rest not in _PIECES or similarity >= _LEAST_ALIKE_PIECE
                if is_plausible and similarity - margin > best:
                    best, parts[side], words[side] = similarity - margin, part.span, part.lemma
        similarity = self._calibrated(embeddings.similarity(*words))
        return replace(link, parts=tuple(parts), similarity=similarity)

    def _calibrated(self, similarity: float) -> float:
        """Subtracts the languages' similarity bias, so that one threshold suits them all."""
        excess = max(language.false_likeness for language in self._languages)
        return round(similarity - excess, 3) if similarity else 0.0

    def _possible_phrases(self, side: int) -> Iterator[tuple[int, int, list[int], str]]:
        """Yields runs of adjacent tokens that are all linked to one token (the anchor) opposite."""
        text, language = self.sides[side], self._languages[side]
        for anchor, numbers in self._ends[1 - side].items():
            ordered = sorted(numbers, key=lambda number: self.links[number].end(side))
            ends = [self.links[number].end(side) for number in ordered]
            for first in range(len(ends) - 1):
                for last in range(first + 1, min(first + _LONGEST_PHRASE, len(ends))):
                    run = text.tokens[ends[first] : ends[last] + 1]
                    if len(run) == last - first + 1 and language.can_be_phrase(run):
                        yield side, anchor, ordered[first : last + 1], language.cite(text, run)
