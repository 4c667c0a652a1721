"""From two analysed sides to a finished pair."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from diglot_core.languages import Languages
from diglot_core.model.pairs import SIDES, Link, Pair, Side, primary
from indexer.encoder.encoding import Encoding
from indexer.words.aligner import Candidate, WordAligner
from indexer.words.cores import Cores
from indexer.words.guideline import apply_guideline
from indexer.words.models import Aligner
from indexer.words.roles import assign_roles
from indexer.words.tibetan_particles import attach_particles

_WORD_WITH_MARK = 0.8
"""A copula may be a dash, but a word seldom translates a mark: such a link must be this likely."""

_Linked = tuple[Sequence[Side], Sequence[Link]]


@dataclass(frozen=True)
class Unlinked:
    pair: Pair
    encodings: tuple[Encoding, Encoding] | None = None
    """From the sentence pass, if there was one."""
    gold: Sequence[Link] | None = None
    """Links that people made, which stand in place of the model's."""


def link_pairs(batch: Sequence[Unlinked], aligner: Aligner, languages: Languages) -> list[Pair]:
    """A pair with an empty side comes back as it is."""
    linkable = [item for item in batch if _has_tokens(item)]
    if not linkable:
        linked: Iterator[_Linked] = iter(())
    elif isinstance(aligner, WordAligner):
        linked = _by_encoder(linkable, aligner, languages)
    else:
        found = aligner.link([item.pair.sides for item in linkable], languages)
        linked = (
            (item.pair.sides, links if item.gold is None else item.gold)
            for item, links in zip(linkable, found, strict=True)
        )
    return [_finish(it, *next(linked), languages) if _has_tokens(it) else it.pair for it in batch]


def _by_encoder(
    batch: Sequence[Unlinked], aligner: WordAligner, languages: Languages
) -> Iterator[_Linked]:
    sentences = [
        languages[side].words(item.pair.sides[side])
        for item in batch
        if not item.encodings
        for side in SIDES
    ]
    fresh = iter(aligner.encoder.encode(sentences))
    encodings = [item.encodings or (next(fresh), next(fresh)) for item in batch]
    drafts = [
        Cores(item.pair.sides, _links(item, candidates), languages)
        for item, candidates in zip(batch, aligner.link(encodings), strict=True)
    ]
    meanings = aligner.meanings
    meanings.begin_batch()
    meanings.prepare(word for draft in drafts for word in draft.words_needed())
    for draft in drafts:
        draft.choose_words(meanings)
    meanings.prepare(phrase for draft in drafts for phrase in draft.phrases_needed())
    for draft in drafts:
        draft.choose_phrases(meanings)
        yield draft.sides, draft.links


def _finish(
    item: Unlinked, sides: Sequence[Side], links: Sequence[Link], languages: Languages
) -> Pair:
    if item.gold is None:
        links = assign_roles(sides, links)
        chinese = [side for side in SIDES if primary(languages[side].tag) == "zh"]
        if len(chinese) == 1:
            links = apply_guideline(sides, links, chinese[0])
        for side in SIDES:
            if primary(languages[side].tag) == "bo":
                links = attach_particles(sides, links, side)
    return replace(item.pair, sides=tuple(sides), links=tuple(links))


def _has_tokens(item: Unlinked) -> bool:
    return all(side.tokens for side in item.pair.sides)


def _links(item: Unlinked, candidates: Sequence[Candidate]) -> Sequence[Link]:
    if item.gold is not None:
        return item.gold
    left, right = (side.tokens for side in item.pair.sides)
    return [
        Link(i, j, round(probability, 3), 0.0)
        for i, j, probability, _ in candidates
        if left[i].is_word == right[j].is_word or probability >= _WORD_WITH_MARK
    ]
