"""The words that stand near a query's matches, and how both are translated there."""

from heapq import nsmallest
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from diglot_core.concordance.counted_once import plan_counted_once
from diglot_core.concordance.neighbours import Neighbours
from diglot_core.concordance.word_counts import PartOfSpeech, check_pos, token_query
from diglot_core.corpus import Corpus
from diglot_core.index.columns.arrays import Array
from diglot_core.index.columns.reading import StringTable
from diglot_core.languages.sides import possible_sides
from diglot_core.model.schemas import MAX_QUERY, CountedOnce, Form, Search
from diglot_core.query import is_cql
from diglot_core.query.tree import MAX_PARTS
from diglot_core.search.matching.counting import best_labels, pairs_by_word, spellings
from diglot_core.search.matching.hit_set import HitSet
from diglot_core.search.pronunciations import chosen_reading

MAX_WINDOW = 10
_LISTED = 50


class CollocationsRequest(Search, frozen=True):
    window: Annotated[int, Meta(ge=1, le=MAX_WINDOW, description="Words on each side.")] = 3
    direction: Annotated[
        Literal["both", "left", "right"], Meta(description="Where to look from the match.")
    ] = "both"
    pos: PartOfSpeech = ""
    measure: Annotated[
        Literal["logdice", "mi", "t", "count"], Meta(description="What the strongest is by.")
    ] = "logdice"


class CollocateTranslation(Form, frozen=True):
    q: Annotated[str, Meta(description="The query that finds those pairs.")]


class Collocation(Struct, frozen=True):
    text: str
    count: Annotated[int, Meta(description="Pairs in which it stands within the window.")]
    score: Annotated[float, Meta(description="logDice over pairs: 14 if they are never apart.")]
    translations: Annotated[list[CollocateTranslation], Meta(description="Its own, there.")]
    match_translations: Annotated[list[Form], Meta(description="The query's, in those pairs.")]
    q: Annotated[
        str, Meta(description="Finds those pairs, with the same filters. Empty if too long.")
    ]
    mi: Annotated[float, Meta(description="Mutual information over pairs, in bits.")]
    t_score: float


class Collocations(Struct, frozen=True):
    side: str
    target: Annotated[str, Meta(description="The language tag of the translations.")]
    checked: Annotated[int, Meta(description="Pairs: all the hits.")]
    exact: Annotated[bool, Meta(description="Always true.")]
    collocations: Annotated[list[Collocation], Meta(description="Strongest first.")]
    reading: Annotated[str, Meta(description="The `reading` that each `q` needs, if any.")] = ""
    once: CountedOnce = False


def collocations(corpus: Corpus, request: CollocationsRequest) -> Collocations:
    check_pos(request.pos)
    plan = plan_counted_once(corpus, request)
    scope, hits = plan.scope, plan.fetcher.hit_set()
    columns, side = hits.columns, hits.side
    neighbours = Neighbours(hits, request.window, request.direction, request.pos)
    total, hashes, together = neighbours.count()
    lemmas = columns.table(f"token{side}.lemmas")
    everywhere = pairs_by_word(hits.scan, side, "lemma", hits.in_documents, request.pos)
    alone, size = lemmas.sums(hashes, everywhere), max(int(np.count_nonzero(hits.in_documents)), 1)
    score = _score(request.measure, together, alone, total, size)
    best = best_labels(score, _LISTED)
    ids = _one_number_each(lemmas, hashes[best])
    ranked = zip(-score[best], -together[best], lemmas.strings(ids), range(len(best)), strict=True)
    order = np.array([number for *_, number in nsmallest(_LISTED, ranked)], np.int64)
    best, texts = best[order], spellings(columns, side, "lemma", ids[order])
    scores = (_score(m, together[best], alone[best], total, size) for m in ("logdice", "mi", "t"))
    rows = zip(texts, together[best].tolist(), *(each.tolist() for each in scores), strict=True)
    own, theirs = neighbours.translations(hashes[best])
    listed = [
        Collocation(
            text,
            count,
            round(log_dice, 1),
            [
                CollocateTranslation(each.text, each.count, _query(hits, request, text, each.text))
                for each in own.get(number, ())
            ],
            theirs.get(number, []),
            _query(hits, request, text),
            round(mi, 1),
            round(t_score, 1),
        )
        for number, (text, count, log_dice, mi, t_score) in enumerate(rows)
    ]
    reading = chosen_reading(scope.language, scope.search)
    tags = scope.language.tag, scope.target.tag
    return Collocations(*tags, total, True, listed, reading, scope.search.once)


def _score(measure: str, together: Array, alone: Array, hits: int, size: int) -> Array:
    """Takes numbers of pairs: with both, with the collocate, with the query, and in all."""
    score: Array = together
    if measure == "logdice":
        score = 14 + np.log2(2 * together / (hits + alone))
    elif measure == "mi":
        score = np.log2(together / (hits * alone / size))
    elif measure == "t":
        score = (together - hits * alone / size) / np.sqrt(together)
    return score


def _one_number_each(table: StringTable, hashes: Array) -> Array:
    which, ids = table.numbers_of(hashes)
    numbers = np.zeros(len(hashes), np.int64)
    numbers[which] = ids
    return numbers


def _query(hits: HitSet, request: CollocationsRequest, lemma: str, translation: str = "") -> str:
    scope, head = hits.scope, hits.scope.search.q.strip()
    # By itself a word stands for one headword, and in a longer query for all that it can be.
    lemmas = hits.word.lemmas if hits.word and scope.is_plain and scope.language.spaced else []
    if len(lemmas) > 1 and lemmas[0].isalpha():
        head = f"lemma:{lemmas[0]}"
    is_simple = lemma.isalpha() and scope.side in possible_sides(lemma, "", scope.languages)
    if is_simple and not (request.pos or translation or is_cql(head, request.mode)):
        near = f"lemma:{lemma}"
    else:
        near = token_query(lemma=lemma, pos=request.pos, translation=translation)
    sign = {"left": "-", "right": "+", "both": ""}[request.direction]
    q = f"{head} ~{sign}{request.window} {near}"
    return q if len(q) <= MAX_QUERY and len(scope.conditions.extra_words) + 1 < MAX_PARTS else ""
