"""Frequency lists of a search's matches: by form, by lemma and by part of speech."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from diglot_core.index.columns.arrays import count_pairs, firsts, groups
from diglot_core.model.schemas import Form
from diglot_core.search.matching.counting import spellings
from diglot_core.search.matching.hit_set import HitSet

_LISTED = 200


class MatchList(Struct, frozen=True):
    different: Annotated[int, Meta(description="How many there are in all.")]
    commonest: Annotated[
        list[Form],
        Meta(description="A count is the total that `match_word=`, `match_lemma=`… gives."),
    ]


def match_lists(hits: HitSet) -> dict[str, MatchList]:
    lists = {attribute: _match_list(hits, attribute) for attribute in ("word", "lemma", "pos")}
    if not hits.may_list:
        lists |= {name: MatchList(lists[name].different, []) for name in ("word", "lemma")}
    return lists


def _match_list(hits: HitSet, attribute: str) -> MatchList:
    columns, matches, tokens = hits.columns, hits.matches, f"token{hits.side}"
    hits.scan.budget.check(len(matches))
    hashes = matches.spelling_hashes(columns, hits.side, attribute)
    examples, which = groups(hashes)
    _, counts = count_pairs(which, matches.pair)
    best = np.argsort(-counts, kind="stable")[:_LISTED]
    places, sizes = matches[examples[best]].tokens()
    ids = columns.values(tokens, attribute, places)
    if attribute == "pos":
        words = [pos.upper() for pos in columns.table(f"{tokens}.poss").strings(ids)]
    else:
        words = spellings(columns, hits.side, attribute, ids)
    rows = zip(firsts(sizes).tolist(), sizes.tolist(), counts[best].tolist(), strict=True)
    forms = [Form(" ".join(words[start : start + size]), count) for start, size, count in rows]
    return MatchList(len(counts), sorted(forms, key=lambda form: (-form.count, form.text)))
