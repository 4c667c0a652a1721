"""Adds to hits the other translators' versions of their sentences."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from diglot_core.dictionary.matches import Match, MatchedPair, run_match, translation_key
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.pair_view import PairView
from diglot_core.model.pairs import Span, StoredPair, Tier
from diglot_core.model.schemas import Hit, Passage, Version
from diglot_core.search.hits import make_hit
from diglot_core.search.scope import SearchScope
from diglot_core.system.pacing import expect_pairs
from diglot_core.works.alignment import Alignment, pairs_near
from diglot_core.works.copies import OtherTranslation, works_of

MOST_VERSIONS = 10
_PAIRS_READ = 3
"""For one version, about."""


def with_versions(
    scope: SearchScope,
    found: Sequence[MatchedPair],
    hits: Sequence[Hit],
    listed: Mapping[str, TranslationStats],
) -> list[Hit]:
    """`listed` has the query's translations, by which stray links are left unmarked."""
    store = scope.corpus.store
    if not (hits and (works := works_of(store))):
        return list(hits)
    # A neighbour may hold the place, since a last short pair has no shingle of its own.
    nearby = (works.others(hit.document.id, hit.position - 1, hit.position + 1) for hit in hits)
    wanted = [others[:MOST_VERSIONS] for others in nearby]
    expect_pairs(_PAIRS_READ * sum(map(len, wanted)))
    opposite = SearchScope(scope.corpus, scope.languages, 1 - scope.side, scope.search)

    def versions(hit: Hit, stored: StoredPair, others: list[OtherTranslation]) -> Iterator[Version]:
        at = stored.position
        own = list(store.pairs_of(stored.document, at - 1, at + 2))
        for other, side, _ in others:
            is_searched = side == scope.side
            its_scope, original = (scope, hit.match) if is_searched else (opposite, hit.translation)
            near = pairs_near(
                store, other, works.places(hit.document.id, other.id), (p.position for p in own)
            )
            alignment = Alignment(own, near, side, its_scope.language)
            pieces = []
            for each in near:
                is_shown = each.pair.is_paired and not each.pair.is_hidden
                if is_shown and each.position in alignment.partners(at):
                    spans = (alignment.span_in(each.position, at, s) for s in original.spans)
                    marked = list(filter(None, spans))
                    pieces.append(_marked(its_scope, each, marked, listed if is_searched else {}))
            if pieces:
                yield _joined(its_scope, pieces)

    return [
        replace(hit, versions=list(versions(hit, each.stored, others))) if others else hit
        for hit, each, others in zip(hits, found, wanted, strict=True)
    ]


def _marked(
    scope: SearchScope,
    stored: StoredPair,
    spans: list[Span],
    listed: Mapping[str, TranslationStats],
) -> Hit:
    view = scope.view(stored.pair)
    matches = [_match(scope, view, span).unless_stray(listed) for span in spans]
    return make_hit(scope, MatchedPair(stored, view, matches, Tier.UNLINKED))


def _match(scope: SearchScope, view: PairView, span: Span) -> Match:
    """A single word is translated as in its entry, so editors' verdicts hold."""
    for headword, own, token, is_whole, translation in view.occurrences():
        if own == span:
            tokens, key = range(token, token + 1), translation_key(view, translation)
            match = Match(span, tokens, is_whole, bool(translation), translation, key)
            return scope.curated.judged(match, headword)
    inside = [n for n, t in enumerate(view.here.tokens) if t.start < span[1] and span[0] < t.end]
    return run_match(view, span, range(inside[0], inside[-1] + 1) if inside else range(0), True)


def _joined(scope: SearchScope, pieces: Sequence[Hit]) -> Version:
    return Version(
        pieces[0].document,
        [piece.id for piece in pieces],
        _in_a_row([piece.match for piece in pieces], scope.language.between_sentences),
        _in_a_row([piece.translation for piece in pieces], scope.target.between_sentences),
    )


def _in_a_row(passages: Sequence[Passage], between: str) -> Passage:
    whole = passages[0]
    for passage in passages[1:]:
        whole = _followed_by(whole, between, passage)
    return whole


def _followed_by(first: Passage, between: str, second: Passage) -> Passage:
    by = len(first.text) + len(between)

    def moved(span: Span) -> Span:
        return span[0] + by, span[1] + by

    return Passage(
        first.lang,
        first.text + between + second.text,
        [*first.spans, *map(moved, second.spans)],
        [*first.attached, *map(moved, second.attached)],
        [*first.pinyin, *((moved(span), text) for span, text in second.pinyin)],
        [*first.stress, *(end + by for end in second.stress)],
        pinyin_words=[*first.pinyin_words, *((moved(s), text) for s, text in second.pinyin_words)],
    )
