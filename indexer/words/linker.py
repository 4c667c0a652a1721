"""From two analysed sides to a finished pair."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from corpus.languages import Languages
from corpus.types import SIDES, Link, Pair
from indexer.encoder.encoding import Encoding
from indexer.words.aligner import Candidate, WordAligner
from indexer.words.cores import Cores
from indexer.words.guideline import apply_guideline
from indexer.words.meanings import Meanings
from indexer.words.roles import assign_roles


@dataclass(frozen=True)
class Unlinked:
    pair: Pair
    encodings: tuple[Encoding, Encoding] | None = None
    """From the sentence pass, if there was one."""
    gold: Sequence[Link] | None = None
    """Links that people made, which stand in place of the model's."""


class Linker:
    def __init__(self, aligner: WordAligner, languages: Languages) -> None:
        self._aligner, self._languages = aligner, languages
        self.meanings = Meanings(aligner.encoder)
        chinese = [side for side in SIDES if languages[side].tag.split("-")[0] == "zh"]
        self._chinese = chinese[0] if len(chinese) == 1 else None

    def link(self, batch: Sequence[Unlinked]) -> list[Pair]:
        """A pair with an empty side comes back as it is."""
        linkable = [item for item in batch if _has_tokens(item)]
        encodings = self._encode(linkable)
        drafts = [
            Cores(item.pair.sides, _links(item, candidates), self._languages)
            for item, candidates in zip(linkable, self._aligner.link(encodings), strict=True)
        ]
        self.meanings.prepare(word for draft in drafts for word in draft.words_needed())
        for draft in drafts:
            draft.choose_words(self.meanings)
        self.meanings.prepare(phrase for draft in drafts for phrase in draft.phrases_needed())
        for draft in drafts:
            draft.choose_phrases(self.meanings)
        linked = map(self._finish, linkable, drafts, encodings)
        return [next(linked) if _has_tokens(item) else item.pair for item in batch]

    def _encode(self, batch: Sequence[Unlinked]) -> list[tuple[Encoding, Encoding]]:
        sentences = [
            language.words(side)
            for item in batch
            if not item.encodings
            for language, side in zip(self._languages, item.pair.sides, strict=True)
        ]
        fresh = iter(self._aligner.encoder.encode(sentences))
        return [item.encodings or (next(fresh), next(fresh)) for item in batch]

    def _finish(self, item: Unlinked, draft: Cores, encodings: Sequence[Encoding]) -> Pair:
        # To the model, all words that it does not know look alike.
        links = [
            replace(link, similarity=0.0, phrases=(None, None))
            if any(encodings[side].unknown[link.end(side)] for side in SIDES)
            else link
            for link in draft.links
        ]
        if item.gold is None:
            links = assign_roles(draft.sides, links)
            if self._chinese is not None:
                links = apply_guideline(draft.sides, links, self._chinese)
        return replace(item.pair, sides=tuple(draft.sides), links=tuple(links))


def _has_tokens(item: Unlinked) -> bool:
    return all(side.tokens for side in item.pair.sides)


def _links(item: Unlinked, candidates: Sequence[Candidate]) -> Sequence[Link]:
    if item.gold is not None:
        return item.gold
    left, right = (side.tokens for side in item.pair.sides)
    return [
        Link(found.left, found.right, round(found.probability, 3), 0.0)
        for found in candidates
        # A copula may be a dash, but otherwise a word does not translate a mark.
        if left[found.left].is_word == right[found.right].is_word or found.probability >= 0.8
    ]
