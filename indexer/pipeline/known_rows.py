"""Keeps a table's long rows whole if the corpus knows them as pairs.

Cutting such a row into sentences would part it from its editors' work, and show what they hid.
"""

import re
from dataclasses import replace
from itertools import islice

from diglot_core.store import Store
from diglot_core.store.packing import digest
from indexer.sources import InputRow, PairSource, Source, TextSource

_SAMPLE_ROWS = 500
_INNER_END = re.compile(r"[.!?…。！？།\n]\W*\w")


def with_known_rows(source: Source, store: Store) -> Source:
    table = source.table if isinstance(source, TextSource) else source
    if not (isinstance(table, PairSource) and table.split_from and store.database.exists()):
        return source
    rows = (row.texts for row in table.rows() if isinstance(row, InputRow))
    long_rows = (digest(*texts) for texts in rows if any(map(_INNER_END.search, texts)))
    if table is source:
        return replace(table, whole_rows=store.known_texts(list(long_rows)))
    sample = list(islice(long_rows, _SAMPLE_ROWS))
    if 2 * len(store.known_texts(sample)) <= len(set(sample)):
        return source
    table = replace(table, metadata=source.metadata, details=source.details, origin=source.origin)
    return with_known_rows(table, store)
