"""Refuses a visitor's export of many pairs from documents that are not open."""

import numpy as np
from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.exports.hits import HitsExportRequest
from diglot_core.model.errors import ForbiddenError
from diglot_core.search.matching.orders import in_order
from diglot_core.search.parsing import plan_search
from diglot_core.system.quoting import MOST_AT_ONCE, is_restricted, is_visitor


def check_export(corpus: Corpus, asked: HitsExportRequest) -> None:
    if not (is_visitor() and any(map(is_restricted, corpus.store.documents()))):
        return
    search = replace(asked, sort="random") if asked.sample else asked
    hits = plan_search(corpus, search).fetcher.hit_set()
    if asked.sample:
        pairs = [block.pairs[numbers] for block, numbers in in_order(hits, 0, asked.sample, {})]
    else:
        pairs = [block.first_pair + block.pairs for block in hits.blocks()]
    if not hits.quote(np.concatenate(pairs), in_bulk=True):
        raise ForbiddenError(
            "Visitors can download at most %(most)s examples from texts that are shown in "
            "excerpts. Narrow the search, or sign in.",
            most=MOST_AT_ONCE,
        )
