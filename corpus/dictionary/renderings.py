"""How one pair renders a word or a phrase, read off its links."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corpus.languages import Languages
from corpus.types import Link, Pair, Span, Tier, Token

STRONG_PROBABILITY = 0.6
"""Below this a link is weak, and its hit is only possible, whatever its translation's tier."""
DOUBTFUL_PAIR = 0.5
"""Below this confidence in the pair, all its links are weak."""
_FRAGMENT_MARGIN = 0.1
FUNCTION_WORDS = frozenset({"ADP", "AUX", "CCONJ", "PART", "SCONJ"})


class Rendering(NamedTuple):
    text: str
    """The translation, in its dictionary form."""
    spans: tuple[Span, ...]
    similarity: float
    is_strong: bool


class Occurrence(NamedTuple):
    """A headword in a pair."""

    headword: str
    """Folded."""
    span: Span
    token: int
    is_whole: bool
    """False for the piece of a longer word that a link singles out."""
    rendering: Rendering | None


def as_written(form_key: str) -> str:
    """The headword that finds a form which spells one word but was read as another: три, тереть."""
    return f"={form_key}"


class View:
    """A pair seen from the side that is being searched."""

    def __init__(self, pair: Pair, side: int, languages: Languages) -> None:
        self.pair, self.side, self.other = pair, side, 1 - side
        self.language, self.other_language = languages[side], languages[1 - side]
        self.here, self.there = pair.sides[side], pair.sides[1 - side]
        self._cores: dict[int, list[Link]] = defaultdict(list)
        for link in pair.links:
            if not link.role and self.there.tokens[link.end(self.other)].is_word:
                self._cores[link.end(side)].append(link)

    def is_rendered(self, token: int) -> bool:
        return token in self._cores

    def occurrences(self, wanted: frozenset[str] | None = None) -> Iterator[Occurrence]:
        """Of all headwords, or of the wanted ones."""
        fold = self.language.fold
        for number, token in enumerate(self.here.tokens):
            if not token.is_word:
                continue
            links = self._cores.get(number, ())
            headwords = self._headwords(token)
            if wanted is not None:
                headwords = [headword for headword in headwords if headword in wanted]
            rendering = self._render(self._chosen(links)) if headwords and links else None
            for headword in headwords:
                yield Occurrence(headword, (token.start, token.end), number, True, rendering)
            for link in links:
                if part := link.parts[self.side]:
                    headword = fold(self.language.lemma_of_part(self.here, token, part))
                    if wanted is None or headword in wanted:
                        yield Occurrence(headword, part, number, False, self._render([link]))

    def render(self, tokens: range) -> Rendering | None:
        """The rendering of a run of tokens."""
        links = [link for n in tokens for link in self._chosen(self._cores.get(n, ()))]
        if not links:
            return None
        rendering = self._render(links)
        words = [n for n in tokens if self.here.tokens[n].is_word]
        content = [n for n in words if self.here.tokens[n].pos not in FUNCTION_WORDS] or words
        if all(map(self.is_rendered, content)):
            return rendering
        return rendering._replace(similarity=0.0, is_strong=False)

    def attached_here(self, tokens: Sequence[int]) -> list[Span]:
        """The words on this side that go with these ones: the preposition of a noun."""
        partners = {link.end(self.other) for n in tokens for link in self._cores.get(n, ())}
        return [
            _span(self.here.tokens[link.end(self.side)])
            for link in self.pair.links
            if link.is_attached(self.side) and link.end(self.other) in partners
        ]

    def linked_there(self, tokens: Sequence[int]) -> list[Span]:
        """All that these tokens are linked to, less the pieces that belong to other words."""
        spans = []
        for link in self.pair.links:
            if link.end(self.side) in tokens:
                partner, part = link.end(self.other), link.parts[self.other]
                shared = part and any(
                    rival.end(self.other) == partner and rival is not link and not rival.role
                    for rival in self.pair.links
                )
                spans.append(part if part and shared else _span(self.there.tokens[partner]))
        return spans

    def _headwords(self, token: Token) -> list[str]:
        fold = self.language.fold
        headword = fold(token.lemma)
        if token.alternatives:
            form = fold(self.here.form(token))
            if form != headword and form in map(fold, token.alternatives):
                return [headword, as_written(form)]
        return [headword]

    def _chosen(self, links: Sequence[Link]) -> Sequence[Link]:
        """Of one token's links, those to its translation: a phrase, or else the best word."""
        if len(links) < 2:
            return links
        phrase = [link for link in links if link.phrases[self.other] is not None]
        return phrase or [max(links, key=lambda link: link.probability / 2 + link.similarity)]

    def _render(self, links: Sequence[Link]) -> Rendering:
        language, there, first = self.other_language, self.there, links[0]
        if len(links) == 1:
            token, part = there.tokens[first.end(self.other)], first.parts[self.other]
            text = language.lemma_of_part(there, token, part) if part else token.lemma
            spans, similarity = (part or _span(token),), first.similarity
            # The phrase Белый дом is 白宫, but дом by itself is not.
            is_fragment = (first.phrases[self.side] or 0) > similarity + _FRAGMENT_MARGIN
            return Rendering(text, spans, similarity, self._is_strong(links) and not is_fragment)
        runs = self._runs(sorted({link.end(self.other) for link in links}))
        texts = (language.cite(there, run) if len(run) > 1 else run[0].lemma for run in runs)
        similarities = [link.phrases[0] or link.phrases[1] or link.similarity for link in links]
        return Rendering(
            (" … " if language.spaced else "…").join(dict.fromkeys(texts)),
            tuple((run[0].start, run[-1].end) for run in runs),
            sum(similarities) / len(links),
            self._is_strong(links),
        )

    def _is_strong(self, links: Sequence[Link]) -> bool:
        if links[0].mark:
            return all(link.mark == Tier.SURE for link in links)
        probability = sum(link.probability for link in links) / len(links)
        return probability >= STRONG_PROBABILITY and self.pair.confidence >= DOUBTFUL_PAIR

    def _runs(self, numbers: Sequence[int]) -> list[Sequence[Token]]:
        """Tokens in a row. One particle between two of them does not part them: 他的书."""
        tokens, bounds = self.there.tokens, [[numbers[0], numbers[0]]]
        for number in numbers[1:]:
            gap = tokens[bounds[-1][1] + 1 : number]
            if not gap or (len(gap) == 1 and gap[0].pos in FUNCTION_WORDS):
                bounds[-1][1] = number
            else:
                bounds.append([number, number])
        return [tokens[first : last + 1] for first, last in bounds]


def _span(token: Token) -> Span:
    return token.start, token.end
