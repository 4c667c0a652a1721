"""Turns the model's raw links into those that a corpus stores."""

from collections.abc import Sequence

from msgspec.structs import replace

from diglot_core.languages import Languages
from diglot_core.languages.russian.language import Russian
from diglot_core.model.pairs import SIDES, Pair, primary
from indexer.words.aligner import Aligner, WordAligner
from indexer.words.languages.chinese import Guideline
from indexer.words.languages.russian import shipped_tagger
from indexer.words.languages.tibetan import attach_particles
from indexer.words.link_ends import resolve_link_ends
from indexer.words.names import with_whole_names
from indexer.words.roles import assign_roles


def refine(pairs: Sequence[Pair], aligner: Aligner, languages: Languages) -> list[Pair]:
    """Refines the links, joins names that the segmenter split, and chooses tags in context."""
    refined = refine_links(pairs, aligner, languages)
    return [_tagged(with_whole_names(pair, languages), languages) for pair in refined]


def refine_links(pairs: Sequence[Pair], aligner: Aligner, languages: Languages) -> list[Pair]:
    """Chooses lemmas, word parts, phrases and roles. Tokens keep their numbers."""
    if isinstance(aligner, WordAligner):
        pairs = resolve_link_ends(pairs, aligner.embeddings, languages)
    return [_with_roles(pair, languages) for pair in pairs]


def _tagged(pair: Pair, languages: Languages) -> Pair:
    sides = (
        shipped_tagger()(side, language) if isinstance(language, Russian) else side
        for side, language in zip(pair.sides, languages, strict=True)
    )
    return replace(pair, sides=tuple(sides))


def _with_roles(pair: Pair, languages: Languages) -> Pair:
    if any(link.mark for link in pair.links):
        return pair  # rules never change gold links
    links, tags = assign_roles(pair.sides, pair.links), [primary(each.tag) for each in languages]
    if tags.count("zh") == 1:
        links = Guideline(pair.sides, links, tags.index("zh")).apply()
    for side in SIDES:
        if tags[side] == "bo":
            links = attach_particles(pair.sides, links, side)
    return replace(pair, links=tuple(links))
