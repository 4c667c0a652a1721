"""Decides what each link joins: which lemma, which part of a word, or which phrase.

Each is chosen by the similarity of the two ends out of context, and from this pair alone.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from diglot_core.index.pair_view import STRONG_PROBABILITY
from diglot_core.languages import Languages
from diglot_core.languages.base import Rest, WordPart
from diglot_core.model.pairs import SIDES, Link, Pair, Side, Span, Token
from indexer.words.embeddings import EmbeddingCache
from indexer.words.lemmas import LemmaChoice

# How much more similar than the whole word a part must be to replace it, by what it leaves out.
_PART_MARGINS = {
    Rest.COUNTING: -0.08,
    Rest.GRAMMAR: -0.02,
    Rest.WORD: 0.1,
    Rest.HALF: math.inf,
    Rest.COMPLEMENT: 0.03,
    Rest.VERB_ENDING: -0.05,
}
_SHARED_MARGIN = 0.05
"""The margin where a word is linked to several: 茶 in 喝茶, for чай in пить чай."""
_CONTENT = "NOUN", "VERB", "ADJ", "NUM"
_JOINING = "ADP", "CCONJ", "SCONJ"
"""These are loosely like many bound characters, so they take no part of a word."""
_NAMED = *_CONTENT, "PROPN", "X"
"""A name or an untagged word can take half of a compound, but no smaller part."""
_PIECES, _LEAST_ALIKE_PIECE = (Rest.WORD, Rest.HALF, Rest.COMPLEMENT), 0.7
_LEAST_ALIKE_PART = 0.55
_RECUT_MARGIN = 0.15
_PHRASE_MARGIN, _COMPOUND_MARGIN = 0.02, -0.1
_PIECE_PROBABILITY = 0.9
_LONGEST_PHRASE, _LONGEST_NAME = 5, 8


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
        self._choices = [self._lemma_choices(side) for side in SIDES]
        self._recuts = [self._possible_recuts(side) for side in SIDES]
        self._parts = [self._linked_parts(side) for side in SIDES]
        self._phrases: list[tuple[int, int, list[int], str]] = []

    def words_needed(self) -> Iterator[str]:
        for side in SIDES:
            for token in self._ends[side]:
                yield self._lemma(side, token)
                yield from (part.lemma for part in self._parts[side][token])
            for choice in self._choices[side].values():
                yield from choice.words_needed()
            for token, recut in self._recuts[side].items():
                yield from (self._lemma(side, token - 1), *(each.lemma for each in recut))

    def choose_words(self, embeddings: EmbeddingCache) -> None:
        for side in SIDES:
            self._choose_tokens(side, embeddings)
        self.links = [self._with_parts(link, embeddings) for link in self.links]
        self._phrases = [phrase for side in SIDES for phrase in self._possible_phrases(side)]

    def phrases_needed(self) -> Iterator[str]:
        for side, anchor, _, text in self._phrases:
            yield from (self._lemma(1 - side, anchor), text)

    def choose_phrases(self, embeddings: EmbeddingCache) -> None:
        best: dict[tuple[int, int], tuple[int, float, list[int]]] = {}
        for side, anchor, numbers, text in self._phrases:
            similarity = embeddings.similarity(self._lemma(1 - side, anchor), text)
            language = self._languages[side]
            is_word = self._is_word(side, numbers, language.can_be_word)
            is_unit = is_word or self._is_unit(1 - side, anchor, numbers)
            is_compound = self._is_word(side, numbers, language.can_be_compound)
            margin = _COMPOUND_MARGIN if is_compound else _PHRASE_MARGIN
            if is_unit or similarity > self._best_alone(side, anchor, embeddings) + margin:
                found = len(numbers) * is_unit, similarity, numbers
                best[side, anchor] = max(best.get((side, anchor), found), found)
        for (side, _), (_, similarity, numbers) in best.items():
            for number in numbers:
                phrases = list(self.links[number].phrases)
                phrases[side] = self._calibrated(similarity)
                self.links[number] = replace(self.links[number], phrases=tuple(phrases))

    def _best_alone(self, side: int, anchor: int, embeddings: EmbeddingCache) -> float:
        """The similarity of the best single word that the anchor is linked to."""
        links = (self.links[number] for number in self._ends[1 - side][anchor])
        word = self._lemma(1 - side, anchor)
        alone = (embeddings.similarity(word, self._lemma(side, link.end(side))) for link in links)
        return max(alone)

    def _lemma(self, side: int, token: int) -> str:
        return self.sides[side].tokens[token].lemma

    def _is_unit(self, side: int, anchor: int, numbers: Sequence[int]) -> bool:
        """Whether the run translates an idiom, or a name that the segmenter split."""
        token = self.sides[side].tokens[anchor]
        if token.pos == "PROPN" and not self._languages[1 - side].spaced:
            return all(self.links[number].probability >= STRONG_PROBABILITY for number in numbers)
        return token.grammar == "i" and len(token.lemma) > 3

    def _is_word(
        self, side: int, numbers: Sequence[int], fits: Callable[[Sequence[Token]], bool]
    ) -> bool:
        """Whether the run fits the test, and is confidently linked to the anchor alone."""
        links = [self.links[number] for number in numbers]
        run = [self.sides[side].tokens[link.end(side)] for link in links]
        return fits(run) and all(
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

    def _partners(self, side: int, token: int) -> list[Token]:
        numbers = sorted(self.links[number].end(1 - side) for number in self._ends[side][token])
        return [self.sides[1 - side].tokens[number] for number in numbers]

    def _lemma_choices(self, side: int) -> dict[int, LemmaChoice]:
        text, language, choices = self.sides[side], self._languages[side], {}
        forms = [text.form(token) for token in text.tokens]
        for number in self._ends[side]:
            faces_name = forms[number][0].isupper() and any(
                map(self._languages[1 - side].is_name, self._partners(side, number))
            )
            is_open = text.tokens[number].alternatives or language.rare_readings(forms[number])
            if is_open or (faces_name and language.name_readings(forms[number])):
                choices[number] = LemmaChoice(forms, number, language, faces_name=faces_name)
        return choices

    def _possible_recuts(self, side: int) -> dict[int, tuple[Token, Token]]:
        recut, text = self._languages[side].recut, self.sides[side]
        return {token: found for token in self._ends[side] if (found := recut(text, token))}

    def _linked_parts(self, side: int) -> dict[int, list[WordPart]]:
        language, text = self._languages[side], self.sides[side]
        return {token: language.parts(text, text.tokens[token]) for token in self._ends[side]}

    def _choose_tokens(self, side: int, embeddings: EmbeddingCache) -> None:
        tokens, other = list(self.sides[side].tokens), self._languages[1 - side]
        for number, choice in self._choices[side].items():
            partners = self._partners(side, number)
            tokens[number] = choice.choose(tokens[number], partners, other, embeddings)
        for number, (first, second) in self._recuts[side].items():
            if self._is_better_cut(side, number, second.lemma, embeddings):
                tokens[number - 1 : number + 1] = first, second
                self._parts[side] |= {number - 1: [], number: []}
        self.sides[side] = Side(self.sides[side].text, tuple(tokens))

    def _is_better_cut(self, side: int, token: int, word: str, embeddings: EmbeddingCache) -> bool:
        """Whether a token's translation is much more like the word that it may be cut out of."""
        partners = self._partners(side, token)
        if token - 1 in self._ends[side] and self._partners(side, token - 1) != partners:
            return False
        old = self._lemma(side, token - 1), self._lemma(side, token)
        least = max(embeddings.similarity(p.lemma, each) for p in partners for each in old)
        new = max(embeddings.similarity(p.lemma, word) for p in partners)
        return new >= max(least + _RECUT_MARGIN, _LEAST_ALIKE_PIECE)

    def _with_parts(self, link: Link, embeddings: EmbeddingCache) -> Link:
        words = [self._lemma(side, link.end(side)) for side in SIDES]
        parts: list[Span | None] = [None, None]
        for side in SIDES:
            best = embeddings.similarity(*words)
            partner = self.sides[1 - side].tokens[link.end(1 - side)]
            for part in self._parts[side][link.end(side)] if partner.pos not in _JOINING else ():
                if part.rest == Rest.VERB_ENDING and partner.pos != "VERB":
                    continue
                margin = self._margin(side, link, part.rest)
                similarity = embeddings.similarity(part.lemma, words[1 - side])
                least = _LEAST_ALIKE_PIECE if part.rest in _PIECES else _LEAST_ALIKE_PART
                if similarity >= least and similarity - margin > best:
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
            is_name = self.sides[1 - side].tokens[anchor].pos == "PROPN" and not language.spaced
            longest = _LONGEST_NAME if is_name else _LONGEST_PHRASE
            for first in range(len(ends) - 1):
                for last in range(first + 1, min(first + longest, len(ends))):
                    run = text.tokens[ends[first] : ends[last] + 1]
                    if len(run) == last - first + 1 and language.can_be_phrase(run):
                        yield side, anchor, ordered[first : last + 1], language.cite(text, run)
