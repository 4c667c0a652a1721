"""The words that stand near a query's matches, and how both are translated there."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.dictionary.caching import version_of_entries
from diglot_core.dictionary.matches import MatchedPair
from diglot_core.index import attributes, fields
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import AllOf, Query, Terms
from diglot_core.languages.base import clip
from diglot_core.model.schemas import Form, Search
from diglot_core.query import is_cql
from diglot_core.search.conditions import WordDistances
from diglot_core.search.fetching import MAX_CANDIDATES
from diglot_core.search.parsing import plan_search
from diglot_core.search.scope import SearchScope

MAX_WINDOW = 10
_WEIGHED = 300
"""How many of the most frequent neighbours are scored."""
_COMMON = 500
_LISTED = 50
_TRANSLATIONS = 3


class CollocationsRequest(Search, frozen=True):
    window: Annotated[int, Meta(ge=1, le=MAX_WINDOW, description="Words on each side.")] = 3


class Collocation(Struct, frozen=True):
    text: str
    count: Annotated[int, Meta(description="Pairs in which it stands within the window.")]
    score: Annotated[float, Meta(description="logDice over pairs: 14 if they are never apart.")]
    translations: Annotated[list[Form], Meta(description="Its own, in those pairs.")]
    match_translations: Annotated[list[Form], Meta(description="The query's, in those pairs.")]
    q: Annotated[str, Meta(description="The query that finds those pairs. Empty after CQL.")]


class Collocations(Struct, frozen=True):
    side: str
    target: Annotated[str, Meta(description="The language tag of the translations.")]
    checked: Annotated[int, Meta(description="Pairs.")]
    exact: Annotated[bool, Meta(description="False if only the best hits were checked.")]
    collocations: Annotated[list[Collocation], Meta(description="Strongest first.")]


class _Neighbour(NamedTuple):
    lemma: str
    translation: str
    match_translation: str


def collocations(corpus: Corpus, search: CollocationsRequest) -> Collocations:
    plan = plan_search(corpus, replace(search, limit=0, cursor="", context=""))
    scope, results = plan.scope, plan.fetcher.fetch()
    checked = min(results.total, MAX_CANDIDATES)
    neighbours: dict[str, list[_Neighbour]] = defaultdict(list)
    for found in islice(plan.fetcher.every_hit(), checked):
        for key, neighbour in _neighbours(found, search.window).items():
            neighbours[key].append(neighbour)
    recurring = [key for key in neighbours if len(neighbours[key]) > 1]
    common = sorted(recurring, key=lambda key: (-len(neighbours[key]), key))[:_WEIGHED]
    scores = {}
    for key, alone in zip(common, _pair_counts(scope, common), strict=True):
        together = min(alone, len(neighbours[key]) * results.total / checked)
        scores[key] = 14 + math.log2(2 * max(together, 1) / (results.total + alone))
    strongest = sorted(scores, key=lambda key: (-scores[key], key))[:_LISTED]
    near = "" if is_cql(search.q, search.mode) else f"{scope.search.q} ~{search.window} lemma:"
    return Collocations(
        scope.language.tag,
        scope.target.tag,
        checked,
        results.is_exact and checked == results.total,
        [_collocation(neighbours[key], scores[key], near) for key in strongest],
    )


def _neighbours(found: MatchedPair, window: int) -> dict[str, _Neighbour]:
    """A pair's words near the matches, one for each folded lemma, so that counts are of pairs."""
    view, distances = found.view, WordDistances(found.view)
    neighbours: dict[str, _Neighbour] = {}
    for match in found.matches:
        theirs = match.listed_translation.text if match.listed_translation else ""
        for number in distances.words_around(match.tokens, window):
            lemma = view.here.tokens[number].lemma
            if (key := view.language.fold(lemma)) not in neighbours:
                own = view.translation(number)
                neighbours[key] = _Neighbour(lemma, own.text if own else "", theirs)
    return neighbours


def _pair_counts(scope: SearchScope, lemmas: Sequence[str]) -> list[int]:
    field, documents = fields.TOKENS[scope.side], scope.conditions.documents
    known = _counted(scope.corpus, version_of_entries(scope.corpus), scope.side, documents)
    counts = {lemma: known[lemma] for lemma in lemmas if lemma in known}
    new = [lemma for lemma in lemmas if lemma not in counts]
    having = (Terms(field, (attributes.term("lemma", clip(lemma)),)) for lemma in new)
    queries = [AllOf((query, documents)) if documents else query for query in having]
    reply = scope.corpus.engine.search(EngineRequest(Terms(field, ()), counts=queries))
    counts.update(zip(new, reply.counts, strict=True))
    known.update({lemma: pairs for lemma, pairs in counts.items() if pairs >= _COMMON})
    return [counts[lemma] for lemma in lemmas]


@lru_cache(4)
def _counted(_corpus: Corpus, _state: str, _side: int, _within: Query | None) -> dict[str, int]:
    """A cache of common words' pair counts. Most queries need them, and a server is slow."""
    return {}


def _collocation(neighbours: Sequence[_Neighbour], score: float, near: str) -> Collocation:
    lemmas, own, matches = zip(*neighbours, strict=True)
    text = _commonest(lemmas)[0].text
    return Collocation(
        text,
        len(neighbours),
        round(score, 1),
        _commonest(filter(None, own)),
        _commonest(filter(None, matches)),
        near and near + text,
    )


def _commonest(texts: Iterable[str]) -> list[Form]:
    return [Form(text, count) for text, count in Counter(texts).most_common(_TRANSLATIONS)]
