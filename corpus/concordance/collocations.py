"""The words that keep a query company, and how both are translated when they meet."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from corpus.corpus import Corpus
from corpus.engines.base import Request
from corpus.index import attributes, fields
from corpus.lookup.caching import state_of
from corpus.lookup.changes import plan_search
from corpus.lookup.conditions import Ruler
from corpus.lookup.matches import Found
from corpus.lookup.scan import MAX_CANDIDATES
from corpus.lookup.scope import Scope
from corpus.lookup.syntax import is_cql
from corpus.query import AllOf, Query, Terms
from corpus.shapes import Form, Search

MAX_WINDOW = 10
_WEIGHED = 300
"""Of the words that meet the query most often."""
_COMMON = 500
_LISTED = 50
_TRANSLATIONS = 3


class Collocating(Search, frozen=True):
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


class _Meeting(NamedTuple):
    lemma: str
    translation: str
    match_translation: str


def collocations(corpus: Corpus, search: Collocating) -> Collocations:
    planned = plan_search(corpus, replace(search, limit=0, cursor="", context=""))
    scope, results = planned.scope, planned.lookup.results()
    checked = min(results.total, MAX_CANDIDATES)
    meetings: dict[str, list[_Meeting]] = defaultdict(list)
    for found in islice(planned.lookup.every_hit(), checked):
        for key, meeting in _meetings(found, search.window).items():
            meetings[key].append(meeting)
    recurring = [key for key in meetings if len(meetings[key]) > 1]
    common = sorted(recurring, key=lambda key: (-len(meetings[key]), key))[:_WEIGHED]
    scores = {}
    for key, alone in zip(common, _pair_counts(scope, common), strict=True):
        together = min(alone, len(meetings[key]) * results.total / checked)
        scores[key] = 14 + math.log2(2 * max(together, 1) / (results.total + alone))
    strongest = sorted(scores, key=lambda key: (-scores[key], key))[:_LISTED]
    near = "" if is_cql(search.q, search.mode) else f"{scope.search.q} ~{search.window} lemma:"
    return Collocations(
        scope.language.tag,
        scope.target.tag,
        checked,
        results.exact and checked == results.total,
        [_collocation(meetings[key], scores[key], near) for key in strongest],
    )


def _meetings(found: Found, window: int) -> dict[str, _Meeting]:
    """One for each folded lemma, so that they count pairs."""
    view, ruler = found.view, Ruler(found.view)
    meetings: dict[str, _Meeting] = {}
    for match in found.matches:
        theirs = match.rendering.text if match.rendering and match.translation is not None else ""
        for number in ruler.words_around(match.tokens, window):
            lemma = view.here.tokens[number].lemma
            if (key := view.language.fold(lemma)) not in meetings:
                own = view.rendering(number)
                meetings[key] = _Meeting(lemma, own.text if own else "", theirs)
    return meetings


def _pair_counts(scope: Scope, lemmas: Sequence[str]) -> list[int]:
    field, documents = fields.TOKENS[scope.side], scope.conditions.documents
    known = _counted(scope.corpus, state_of(scope.corpus), scope.side, documents)
    counts = {lemma: known[lemma] for lemma in lemmas if lemma in known}
    new = [lemma for lemma in lemmas if lemma not in counts]
    having = (Terms(field, (attributes.term("lemma", fields.clip(lemma)),)) for lemma in new)
    queries = [AllOf((query, documents)) if documents else query for query in having]
    reply = scope.corpus.engine.search(Request(Terms(field, ()), counts=queries))
    counts.update(zip(new, reply.counts, strict=True))
    known.update({lemma: pairs for lemma, pairs in counts.items() if pairs >= _COMMON})
    return [counts[lemma] for lemma in lemmas]


@lru_cache(4)
def _counted(_corpus: Corpus, _state: str, _side: int, _within: Query | None) -> dict[str, int]:
    """Common words keep every query company, and a server is slow to count their pairs."""
    return {}


def _collocation(meetings: Sequence[_Meeting], score: float, near: str) -> Collocation:
    lemmas, own, matches = zip(*meetings, strict=True)
    text = _commonest(lemmas)[0].text
    return Collocation(
        text,
        len(meetings),
        round(score, 1),
        _commonest(filter(None, own)),
        _commonest(filter(None, matches)),
        near and near + text,
    )


def _commonest(texts: Iterable[str]) -> list[Form]:
    return [Form(text, count) for text, count in Counter(texts).most_common(_TRANSLATIONS)]
