"""The third stage: gives a pair its tokens and lemmas."""

from msgspec.structs import replace

from diglot_core.languages import Languages
from diglot_core.model.pairs import SIDES, Link, Pair, Side, Tier
from indexer.sentences import Bead
from indexer.sources import GoldLinks, InputRow
from indexer.words.linker import UnlinkedPair


def analyse(item: InputRow | Pair | Bead | UnlinkedPair, languages: Languages) -> UnlinkedPair:
    """Analyses a file's row or a stored pair, keeping any gold links. A bead comes analysed."""
    if isinstance(item, UnlinkedPair):
        return item
    if isinstance(item, Bead):
        pair = Pair(
            item.sides, (), round(item.confidence, 3), item.starts_paragraph, layout=item.layout
        )
        return UnlinkedPair(pair, item.encodings)
    if isinstance(item, InputRow):
        gold = None if item.gold is None else gold_links(item.gold)
        return UnlinkedPair(Pair(analyse_row(item, languages)), gold=gold)
    gold = [link for link in item.links if link.mark]
    return UnlinkedPair(item, gold=gold) if gold else reanalyse(item, languages)


def reanalyse(pair: Pair, languages: Languages) -> UnlinkedPair:
    """Analyses a stored pair's text again, and drops all its links."""
    sides = tuple(languages[side].analyse(pair.sides[side].text) for side in SIDES)
    return UnlinkedPair(replace(pair, sides=sides, links=(), new_words=((), ())))


def analyse_row(row: InputRow, languages: Languages) -> tuple[Side, Side]:
    """A row with gold links is split at spaces only, since the links count those tokens."""
    left, right = (
        language.analyse(text) if row.gold is None else language.analyse_spaced(text)
        for language, text in zip(languages, row.texts, strict=True)
    )
    return left, right


def gold_links(gold: GoldLinks) -> list[Link]:
    return [
        Link(*ends, 1.0, 0.0, mark=Tier.SURE if ends in gold.sure else Tier.POSSIBLE)
        for ends in sorted(gold.sure | gold.possible)
    ]
