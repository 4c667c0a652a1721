"""The words that stand near a query's matches, and how both are translated there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from diglot_core.concordance.counted_once import plan_counted_once
from diglot_core.concordance.word_counts import PartOfSpeech, check_pos, token_query
from diglot_core.corpus import Corpus
from diglot_core.index.columns.arrays import NOTHING, Array, count_pairs, flags, groups, narrowed
from diglot_core.index.columns.chunks import BEFORE_WHOLE
from diglot_core.languages.sides import possible_sides
from diglot_core.model.schemas import MAX_QUERY, CountedOnce, Form, Search
from diglot_core.query import is_cql
from diglot_core.query.tree import MAX_PARTS
from diglot_core.search.matching.counting import best_labels, pairs_by_word, spellings
from diglot_core.search.matching.finders import one_of
from diglot_core.search.matching.hit_set import HitSet
from diglot_core.search.matching.places import next_words
from diglot_core.search.pronunciations import chosen_reading

MAX_WINDOW = 10
_LISTED = 50
_TRANSLATIONS = 3
_BLOCK = 16_000
"""Hits."""

_Neighbours = tuple[Array, Array, Array]
"""For each word near a match: the match's row, and the word's place and a number for its lemma."""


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
    columns, side, total = hits.columns, hits.side, len(hits.pairs)
    lemmas, blocks = columns.table(f"token{side}.lemmas"), list(_blocks(hits, request))
    counted = (count_pairs(ids, hits.matches.pair[rows]) for rows, _, ids in blocks)
    ids, counts = map(np.concatenate, zip((NOTHING, NOTHING), *counted, strict=True))
    found, same = lemmas.groups(ids)
    together = np.bincount(same, counts).astype(np.int64)
    found, together = found[together > 1], together[together > 1]
    which, ids = lemmas.numbers_of(lemmas.hashes[found])
    everywhere = pairs_by_word(hits.scan, side, "lemma", hits.in_documents, request.pos)
    alone = np.bincount(which, everywhere[ids], len(found))
    expected = total * alone / max(int(np.count_nonzero(hits.in_documents)), 1)
    scores = {
        "logdice": 14 + np.log2(2 * together / (total + alone)),
        "mi": np.log2(together / expected),
        "t": (together - expected) / np.sqrt(together),
        "count": together,
    }
    score = scores[request.measure]
    best = best_labels(score, _LISTED)
    keys = lemmas.strings(found[best])
    ranked = sorted(zip(-score[best], -together[best], keys, best.tolist(), strict=True))
    best = np.array([number for *_, number in ranked[:_LISTED]], np.int64)
    which, ids = lemmas.numbers_of(lemmas.hashes[found[best]])
    place_in_list = np.zeros(len(lemmas), np.uint8)
    place_in_list[ids] = which + 1
    for number, (rows, places, ids) in enumerate(blocks):
        kept = np.flatnonzero(labels := place_in_list.take(ids))
        blocks[number] = rows[kept], places[kept], labels[kept]
    own, theirs = _own_translations(hits, blocks), _match_translations(hits, blocks)
    texts = spellings(columns, side, "lemma", found[best])
    listed = [
        Collocation(
            text,
            int(together[n]),
            round(float(scores["logdice"][n]), 1),
            [
                CollocateTranslation(each.text, each.count, _query(hits, request, text, each.text))
                for each in own.get(label, ())
            ],
            theirs.get(label, []),
            _query(hits, request, text),
            round(float(scores["mi"][n]), 1),
            round(float(scores["t"][n]), 1),
        )
        for label, (n, text) in enumerate(zip(best, texts, strict=True), start=1)
    ]
    reading = chosen_reading(scope.language, scope.search)
    tags = scope.language.tag, scope.target.tag
    return Collocations(*tags, total, True, listed, reading, scope.search.once)


def _blocks(hits: HitSet, request: CollocationsRequest) -> Iterator[_Neighbours]:
    """The neighbours of a few hits' matches at a time, which bounds the memory for counting."""
    hits.scan.budget.check(len(hits.matches) * request.window // 2)
    for start, stop in pairwise([*hits.firsts[::_BLOCK].tolist(), len(hits.matches)]):
        found = zip(*_neighbours(hits, request, np.arange(start, stop)), strict=True)
        rows, places, labels = (narrowed(np.concatenate(each)) for each in found)
        yield rows, places, labels


def _neighbours(hits: HitSet, request: CollocationsRequest, rows: Array) -> Iterator[_Neighbours]:
    """For each distance from these matches."""
    matches, tokens = hits.matches[rows], f"token{hits.side}"
    test = one_of("pos", [request.pos]) if request.pos else None
    for step in {"left": (-1,), "right": (1,), "both": (-1, 1)}[request.direction]:
        places, own = matches.start if step < 0 else matches.stop - 1, rows
        for _ in range(request.window):
            hits.scan.budget.check()
            places = next_words(hits.columns, hits.side, places, step)
            kept: Array | slice = np.flatnonzero(places >= 0)
            places, own = places[kept], own[kept]
            kept = hits.scan.walker(tokens).tester.passes(test, places) if test else slice(None)
            yield own[kept], places[kept], hits.columns.values(tokens, "lemma", places[kept])


def _own_translations(hits: HitSet, blocks: list[_Neighbours]) -> dict[int, list[Form]]:
    columns, side, fold = hits.columns, hits.side, hits.scope.target.fold
    table, column = columns.table(f"text{side}"), columns[f"token{side}.text"]
    ids = [narrowed(column[places.astype(np.int64)]) for _, places, _ in blocks]
    used = np.flatnonzero(flags(len(table), np.concatenate([np.zeros(0, np.uint8), *ids])))
    examples, same = table.groups(used)
    texts = [each.rpartition(BEFORE_WHOLE)[0] for each in table.strings(examples)]
    spelled = {fold(text): text for text in sorted({"", *texts}, reverse=True)}
    order, numbers = {key: n for n, key in enumerate(spelled)}, np.zeros(len(table), np.int32)
    numbers[used] = np.array([order[fold(text)] for text in texts], np.int32)[same]
    return _commonest(hits, blocks, map(numbers.take, ids), [*spelled.values()])


def _match_translations(hits: HitSet, blocks: list[_Neighbours]) -> dict[int, list[Form]]:
    translations, listed = hits.translations, hits.word.listed if hits.word else {}
    spelled = {hits.scope.target.fold(text): text for text, _ in sorted(translations.texts)[::-1]}
    texts = [
        listed[key].text if key in listed else spelled.get(key, key) for key in translations.keys
    ]
    keys = (translations.key * translations.is_counted)[hits.shown]
    return _commonest(hits, blocks, (keys[rows] for rows, _, _ in blocks), texts)


def _commonest(
    hits: HitSet, blocks: list[_Neighbours], numbers: Iterable[Array], texts: list[str]
) -> dict[int, list[Form]]:
    """For each collocate, the texts that most pairs have with it. Takes each block's texts."""
    is_text, found = np.array([bool(text) for text in texts]), [(NOTHING, NOTHING)]
    for (rows, _, labels), own in zip(blocks, numbers, strict=True):
        kept = np.flatnonzero(is_text[own])
        uses = labels[kept].astype(np.int64) << 32 | own[kept]
        examples, same = groups(uses)
        found.append((uses[examples], count_pairs(same, hits.matches.pair[rows[kept]])[1]))
    uses, counts = map(np.concatenate, zip(*found, strict=True))
    examples, same = groups(uses)
    counted: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for use, count in zip(uses[examples].tolist(), np.bincount(same, counts).tolist(), strict=True):
        counted[use >> 32].append((-int(count), texts[use & 0xFFFFFFFF]))
    return {
        label: [Form(text, -count) for count, text in nsmallest(_TRANSLATIONS, own)]
        for label, own in counted.items()
    }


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
