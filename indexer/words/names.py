"""Joins the syllables of a name that the segmenter split, if they are linked to one name."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from msgspec.structs import replace

from diglot_core.index.pair_view import STRONG_PROBABILITY
from diglot_core.languages import Language, Languages
from diglot_core.model.pairs import SIDES, Link, Pair, Side, Token
from indexer.words.roles import moved, place


def with_whole_names(pair: Pair, languages: Languages) -> Pair:
    for side in SIDES:
        # From the end, so that a join leaves the numbers of the earlier tokens as they are.
        for run, whole in sorted(_names(pair, side, languages[side]), key=lambda n: -n[0].start):
            pair = _joined(pair, side, run, whole, languages[side])
    return pair


def _names(pair: Pair, side: int, language: Language) -> Iterator[tuple[range, Link]]:
    """Yields each run of tokens that is linked to one name only, with a link for the whole run."""
    phrases: dict[int, list[Link]] = defaultdict(list)
    for link in pair.links:
        if link.phrases[side] is not None and not (link.mark or link.role):
            phrases[link.end(1 - side)].append(link)
    for anchor, links in phrases.items():
        ends = [link.end(side) for link in links]
        run = range(min(ends), max(ends) + 1)
        if (
            pair.sides[1 - side].tokens[anchor].pos == "PROPN"
            and len(run) == len(links) > 1
            and language.can_be_name(pair.sides[side].tokens[run.start : run.stop])
            and all(k.probability >= STRONG_PROBABILITY and not k.parts[1 - side] for k in links)
            and all(_is_own(link, pair, side) for link in links)
        ):
            first, probability = links[0], round(fmean(link.probability for link in links), 3)
            similarity = first.phrases[side] or 0
            whole = moved(first, side, run.start)
            yield run, replace(whole, probability=probability, similarity=similarity, tag=first.tag)


def _is_own(link: Link, pair: Pair, side: int) -> bool:
    """Whether a piece has no other link, except a weaker one to another name."""
    rivals = (k for k in pair.links if k.end(side) == link.end(side) and k is not link)
    others = pair.sides[1 - side].tokens
    return all(
        others[k.end(1 - side)].pos == "PROPN" and k.probability < link.probability for k in rivals
    )


def _joined(pair: Pair, side: int, run: range, whole: Link, language: Language) -> Pair:
    text = pair.sides[side]
    pieces = text.tokens[run.start : run.stop]
    lemma = language.cite(text, pieces)
    name = Token(pieces[0].start, pieces[-1].end, lemma, "PROPN", pieces[-1].grammar)
    sides = list(pair.sides)
    sides[side] = Side(text.text, (*text.tokens[: run.start], name, *text.tokens[run.stop :]))

    def renumbered(link: Link) -> Link:
        end = link.end(side) - (len(run) - 1) * (link.end(side) > run.start)
        return replace(link, right=end) if side else replace(link, left=end)

    others = (renumbered(link) for link in pair.links if link.end(side) not in run)
    return replace(pair, sides=tuple(sides), links=tuple(sorted([*others, whole], key=place)))
