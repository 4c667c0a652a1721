"""The pairs nearest to a sentence, with the differences marked on both sides."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from diglot_core.corpus import Corpus
from diglot_core.dictionary.matches import MatchedPair
from diglot_core.index.pair_view import PairView
from diglot_core.languages.base import TextUnit
from diglot_core.languages.sides import original_side
from diglot_core.matching.candidates import CANDIDATES, candidates
from diglot_core.matching.scoring import SentenceDiff, SentenceScorer
from diglot_core.model.pairs import DOUBTFUL_PAIR, Span, StoredPair, Tier
from diglot_core.model.schemas import Hit, Passage, Search
from diglot_core.search.hits import make_hit
from diglot_core.search.scope import SearchScope
from diglot_core.search.sentences import PastedText, text_and_side
from diglot_core.store.database import checking_once
from diglot_core.system.pacing import checkpoint
from diglot_core.terminology.known import KnownTerm, known_terms

USUAL_MATCHES = 5


class MatchesRequest(PastedText, frozen=True):
    limit: Annotated[int, Meta(ge=0, le=CANDIDATES, description="Matches.")] = USUAL_MATCHES
    pinyin: Annotated[bool, Meta(description="Give the readings of Chinese characters.")] = False
    stress: Annotated[bool, Meta(description="Give the stresses of Russian words.")] = False


class SimilarPair(Hit, frozen=True, kw_only=True):
    """A hit whose `spans` are the words that differ, and the words linked to them."""

    score: Annotated[int, Meta(description="From 60 to 100, which is the very same text.")]
    query: Annotated[Passage, Meta(description="The sentence asked for, with its own differences.")]
    doubtful: Annotated[bool, Meta(description="Its sides may not translate each other.")]


class SimilarPairs(Struct, frozen=True):
    side: Annotated[str, Meta(description="The language tag of the sentence.")]
    target: str
    matches: Annotated[list[SimilarPair], Meta(description="The best first.")]
    terms: Annotated[list[KnownTerm], Meta(description="The sentence's own, longest first.")]


class ScoredPair(NamedTuple):
    stored: StoredPair
    diff: SentenceDiff

    @property
    def is_doubtful(self) -> bool:
        return self.stored.pair.confidence < DOUBTFUL_PAIR


@checking_once()
def find_matches(corpus: Corpus, request: MatchesRequest) -> SimilarPairs:
    text, side = source_side(corpus, request)
    search = Search("", pinyin=request.pinyin, stress=request.stress)
    scope = SearchScope(corpus, corpus.languages(), side, search)
    scorer = SentenceScorer(scope.language, text)
    return SimilarPairs(
        scope.language.tag,
        scope.target.tag,
        [_marked(scope, text, each) for each in nearest(corpus, side, scorer)[: request.limit]],
        known_terms(corpus, side, scorer.sentence),
    )


def source_side(corpus: Corpus, pasted: PastedText) -> tuple[str, int]:
    """A text and its side. In a corpus of one language, that is by default the original's."""
    langs = corpus.langs()
    if (original := original_side(langs)) is not None and not pasted.side.strip():
        pasted = replace(pasted, side=langs[original])
    return text_and_side(corpus, pasted)


def nearest(corpus: Corpus, side: int, scorer: SentenceScorer) -> list[ScoredPair]:
    checkpoint()
    found = [
        ScoredPair(stored, diff)
        for stored in corpus.store.pairs(candidates(corpus.engine, side, scorer))
        # The index may not have caught up with an editor yet.
        if not stored.pair.is_hidden and (diff := scorer.compare(stored.pair.sides[side]))
    ]
    return sorted(found, key=lambda f: (-f.diff.score, -f.stored.pair.confidence, f.stored.id))


def _marked(scope: SearchScope, text: str, found: ScoredPair) -> SimilarPair:
    view, diff = scope.view(found.stored.pair), found.diff
    tier = Tier.POSSIBLE if found.is_doubtful else Tier.SURE
    hit = make_hit(scope, MatchedPair(found.stored, view, [], tier))
    hit = replace(
        hit,
        match=replace(hit.match, spans=_joined((u.start, u.end) for u in diff.old)),
        translation=replace(hit.translation, spans=_linked(view, diff.old)),
    )
    query = Passage(hit.match.lang, text, _joined((u.start, u.end) for u in diff.new), [], [])
    return SimilarPair(**asdict(hit), score=diff.score, query=query, doubtful=found.is_doubtful)


def _linked(view: PairView, units: Sequence[TextUnit]) -> list[Span]:
    spans = []
    for link in (link for links in view.cores.values() for link in links):
        start, end = view.pair.span_of(link, view.side)
        if any(start < unit.end and unit.start < end for unit in units):
            spans.append(view.pair.span_of(link, view.other))
    return _joined(spans)


def _joined(spans: Iterable[Span]) -> list[Span]:
    """Merges spans that overlap or touch, as the characters of a Chinese word do."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
