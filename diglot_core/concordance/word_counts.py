"""The word list of the corpus or of a part, and that part's keywords against the rest."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.index.columns.arrays import Array, groups
from diglot_core.index.columns.packing import whole
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.languages.sides import possible_sides
from diglot_core.model.errors import QueryError
from diglot_core.model.schemas import (
    FILTERS,
    MAX_LIMIT,
    CountedOnce,
    Parameters,
    Search,
    Several,
    Short,
    SideTag,
)
from diglot_core.query.cql import PARTS_OF_SPEECH
from diglot_core.search.filters import document_filter
from diglot_core.search.matching.counting import best_labels, pairs_by_word, spellings
from diglot_core.search.matching.finders import Scan
from diglot_core.works.copies import works_of

PartOfSpeech = Annotated[Short, Meta(description="Only words of this part of speech.")]
_SMOOTHING = 100
"""Per million. Kilgarriff's "simple maths": the greater it is, the commoner the keywords."""


class WordCountsRequest(Parameters, frozen=True):
    side: SideTag = ""
    by: Annotated[Literal["lemma", "word"], Meta(description="Lemmas, or forms.")] = "lemma"
    pos: PartOfSpeech = ""
    keywords: Annotated[
        bool, Meta(description="Order by keyness of the filters' documents against the rest.")
    ] = False
    start: Annotated[int, Meta(ge=0, lt=2**30, description="How many words to skip.")] = 0
    limit: Annotated[int, Meta(ge=1, le=MAX_LIMIT, description="Words on a page.")] = 100
    document: Several = ""
    author: Several = ""
    translator: Several = ""
    genre: Several = ""
    year: Several = ""
    original: Several = ""


class WordCount(Struct, frozen=True):
    text: str
    count: Annotated[int, Meta(description="Pairs.")]
    per_million: Annotated[float, Meta(description="Pairs for a million words.")]
    q: Annotated[str, Meta(description="Finds those pairs, with the same side and filters.")]
    keyness: Annotated[
        float | None, Meta(description="Its rate over that in the rest, each with 100 added.")
    ] = None


class WordCounts(Struct, frozen=True):
    side: str
    total: Annotated[int, Meta(description="Different words.")]
    words: list[WordCount]
    once: CountedOnce = False


def word_counts(corpus: Corpus, request: WordCountsRequest) -> WordCounts:
    languages, scan = corpus.languages(), Scan(corpus.columns.snapshot())
    columns, side = scan.columns, possible_sides("", request.side, languages)[0]
    part, rest = _part_and_rest(corpus, columns, request, side)
    check_pos(request.pos)
    if request.keywords and not rest.any():
        raise QueryError("Keywords compare some texts with the rest. Choose them with a filter.")
    table, most = columns.table(f"token{side}.{request.by}s"), request.start + request.limit
    masks = (part, rest) if request.keywords else (part,)
    counted = [pairs_by_word(scan, side, request.by, mask, request.pos) for mask in masks]
    sizes = [max(_words_in(columns, side, mask), 1) for mask in masks]
    total, leading = 0, []
    for ids in table.in_parts():
        scan.budget.check()
        rows, same = groups(table.hashes[ids])
        sums = [np.bincount(same, each[ids]) for each in counted]
        total += len(found := np.flatnonzero(sums[0]))
        rates, *others = (1e6 * own[found] / size for own, size in zip(sums, sizes, strict=True))
        scores = (rates + _SMOOTHING) / (others[0] + _SMOOTHING) if others else rates
        best = best_labels(scores, most)
        leading.append((ids[rows[found[best]]], sums[0][found[best]], rates[best], scores[best]))
    ids, counts, rates, scores = map(np.concatenate, zip(*leading, strict=True))
    best = best_labels(scores, most)
    ranked = sorted(zip(-scores[best], table.strings(ids[best]), best.tolist(), strict=True))
    page = np.array([n for *_, n in ranked[request.start : most]], np.int64)
    words = [
        WordCount(
            text,
            int(counts[n]),
            round(float(rates[n]), 1),
            token_query(**{request.by: text}, pos=request.pos),
            round(float(scores[n]), 1) if request.keywords else None,
        )
        for n, text in zip(page, spellings(columns, side, request.by, ids[page]), strict=True)
    ]
    return WordCounts(languages[side].tag, total, words, side in works_of(corpus.store).sides)


def _words_in(columns: Snapshot, side: int, pairs: Array) -> int:
    sizes = (whole(each.arrays[f"pair.words{side}"]) for each in columns.segments)
    return sum(
        int(own[mask].sum()) for own, mask in zip(sizes, columns.by_segment(pairs), strict=True)
    )


def _part_and_rest(
    corpus: Corpus, columns: Snapshot, request: WordCountsRequest, side: int
) -> tuple[Array, Array]:
    """Masks of the pairs. An original is in only one of the two, and there only once."""
    filters = Search("", once=True, **{name: getattr(request, name) for name in FILTERS})
    if not (documents := document_filter(corpus, filters, side)):
        return columns.paired, np.zeros_like(columns.paired)
    chosen = columns.in_documents(documents.terms)
    others = set(columns.table("document").all_strings).difference(documents.terms)
    copies = works_of(corpus.store).copies(others, side, counted=documents.terms)
    left_out = chosen | columns.in_documents(list(copies)) if copies else chosen
    return columns.paired & chosen, columns.paired & ~left_out


def check_pos(pos: str) -> None:
    if pos and pos.upper() not in PARTS_OF_SPEECH:
        raise QueryError("The parts of speech are %(tags)s.", tags=", ".join(PARTS_OF_SPEECH))


def token_query(**values: str) -> str:
    """CQL for a token with exactly these values."""
    tests = " & ".join(f'{name}=="{value}"' for name, value in values.items() if value)
    return f"[{tests}]"
