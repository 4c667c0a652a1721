"""Lists the translations of a phrase or a pattern, which no entry has."""

from collections.abc import Iterable

import numpy as np

from diglot_core.dictionary.judge import MOST_JUDGED
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.columns.arrays import Array, Tally, changes, numbering, numbers, tally
from diglot_core.index.columns.chunks import CLUES, SIMILARITY_SHIFT, SIMILARITY_ZERO, STRONG
from diglot_core.index.fields import TranslationTerm
from diglot_core.model.pairs import Tier
from diglot_core.search.matching.hit_block import HitBlock
from diglot_core.search.scope import SearchScope

MAX_LISTED = 50_000
"""With more different translations than this, a query's are not listed."""


def list_translations(
    scope: SearchScope, headword: str, blocks: Iterable[HitBlock], *, only_passing: bool
) -> dict[str, TranslationStats] | None:
    """With their tiers. None if there are too many."""
    texts, keys, key_of_text = numbering(("", "")), numbering(""), dict[int, int]()
    uses, ruled = Tally(), set[tuple[str, str]]()
    for block in blocks:
        found = block.translations
        rows = _best_rows(block, found.is_counted & (block.passing if only_passing else True))
        packed, pairs = tally(np.sort(found.text[rows] << 32 | found.evidence[rows]))
        own, sizes = tally(packed >> 32)
        text = numbers(texts, (found.texts[each] for each in own.tolist()))
        key = numbers(keys, (found.keys[each] for each in found.key_of_text[own].tolist()))
        key_of_text.update(zip(text.tolist(), key.tolist(), strict=True))
        if len(keys) > MAX_LISTED + 1:
            return None
        uses.add(np.repeat(text, sizes) << 32 | packed & 0xFFFFFFFF, pairs)
        block.scan.budget.check(len(uses.keys))
        ruled |= found.ruled
    key = numbers(key_of_text, (uses.keys >> 32).tolist())
    listed = scope.curated.listing(_terms(uses, key, list(texts)), [headword])
    # The judge was trained on words, so it drops no link of a phrase or a pattern.
    for translation in listed.values():
        if translation.tier == Tier.UNLINKED:
            translation.tier = Tier.POSSIBLE
    scope.curated.set_tiers(listed, ruled)
    return listed


def _best_rows(block: HitBlock, counted: Array) -> Array:
    """The matches with each pair's best evidence for each of its translations."""
    rows, translations = np.flatnonzero(counted), block.translations
    uses = block.found.pair[rows] << 32 | translations.key[rows]
    order = np.lexsort((-translations.evidence[rows], uses))
    best: Array = rows[order[changes(uses[order])]]
    return best


def _terms(uses: Tally, key: Array, texts: list[tuple[str, str]]) -> dict[TranslationTerm, int]:
    """What the judge takes. Each use is a text's number and its evidence, and has a key."""
    counts, merged, packed = np.bincount(key, uses.counts), Tally(), uses.keys.copy()
    if len(counts) > MOST_JUDGED:  # only the commonest are judged, and need their clues
        packed[counts[key] < np.sort(counts)[-MOST_JUDGED]] &= ~CLUES
    merged.add(packed, uses.counts)
    terms = {}
    for use, count in zip(merged.keys.tolist(), merged.counts.tolist(), strict=True):
        text, whole = texts[use >> 32]
        similarity = (use >> SIMILARITY_SHIFT & 0xFF) - SIMILARITY_ZERO
        terms[TranslationTerm("", text, bool(use & STRONG), similarity, use & CLUES, whole)] = count
    return terms
