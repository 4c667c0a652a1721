"""Frequency lists of a search's matches: by form, by lemma and by part of speech."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from diglot_core.index.columns.arrays import Tally, count_pairs, firsts, groups, ranges
from diglot_core.model.schemas import Form
from diglot_core.search.matching.counting import spellings
from diglot_core.search.matching.hit_set import HitSet

_LISTED = 200
_SIZE_BITS = 20
"""An example is one number: the place of its first token, and then how many it has."""


class MatchList(Struct, frozen=True):
    different: Annotated[int, Meta(description="How many there are in all.")]
    commonest: Annotated[
        list[Form],
        Meta(description="A count is the total that `match_word=`, `match_lemma=`… gives."),
    ]


def match_lists(hits: HitSet) -> dict[str, MatchList]:
    tallies = {attribute: Tally() for attribute in ("word", "lemma", "pos")}
    for block in hits.blocks():
        matches, first = block.matches, block.scan.first(f"token{hits.side}.type")
        for attribute, counted in tallies.items():
            hashes = matches.spelling_hashes(block.columns, hits.side, attribute)
            rows, which = groups(hashes)
            examples = matches[rows]
            runs = (first + examples.start) << _SIZE_BITS | examples.stop - examples.start
            counted.add(hashes[rows], count_pairs(which, matches.pair)[1], runs)
            hits.scan.budget.check(len(counted.keys))
    lists = {attribute: _match_list(hits, attribute, each) for attribute, each in tallies.items()}
    if not hits.may_list:
        lists |= {name: MatchList(lists[name].different, []) for name in ("word", "lemma")}
    return lists


def _match_list(hits: HitSet, attribute: str, counted: Tally) -> MatchList:
    columns, tokens, counts = hits.columns, f"token{hits.side}", counted.counts
    best = np.argsort(-counts, kind="stable")[:_LISTED]
    starts, sizes = np.divmod(counted.examples[best], 1 << _SIZE_BITS)
    ids = columns.values(tokens, attribute, ranges(starts, sizes))
    if attribute == "pos":
        words = [pos.upper() for pos in columns.table(f"{tokens}.poss").strings(ids)]
    else:
        words = spellings(columns, hits.side, attribute, ids)
    rows = zip(firsts(sizes).tolist(), sizes.tolist(), counts[best].tolist(), strict=True)
    forms = [Form(" ".join(words[start : start + size]), count) for start, size, count in rows]
    return MatchList(len(counts), sorted(forms, key=lambda form: (-form.count, form.text)))
