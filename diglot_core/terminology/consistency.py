"""The terms and names that one document translates in more than one way."""

from collections import defaultdict
from functools import lru_cache
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.dictionary.caching import version_of_entries
from diglot_core.dictionary.curated import CuratedEntries
from diglot_core.index.pair_view import Clue, PairView
from diglot_core.languages import Language
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import SURE_SIMILARITY, Document, Span
from diglot_core.model.schemas import Parameters, Short
from diglot_core.system.pacing import mark_costly
from diglot_core.system.quoting import check_readable
from diglot_core.terminology.counting import (
    MOST_READ,
    TermCandidate,
    TermKey,
    ranked_terms,
    runs_in,
)
from diglot_core.terminology.selection import Selection

PAGE = 50
_MOST_PLACES = 20
_LEAST_KEYNESS = 3
_SUSPICIOUS_KEYNESS = 20


class ConsistencyRequest(Parameters, frozen=True):
    document: Annotated[Short, Meta(description="By id or title.")]
    side: Annotated[Short, Meta(description="The source language. By default, the first.")] = ""
    start: Annotated[int, Meta(ge=0, description="How many terms to skip.")] = 0


class TermPlace(Struct, frozen=True):
    id: Annotated[str, Meta(description="The pair's.")]
    position: int
    text: Annotated[str, Meta(description="The translated sentence.")]
    span: Span


class Rendering(Struct, frozen=True):
    text: str
    count: Annotated[int, Meta(description="Pairs.")]
    places: Annotated[list[TermPlace], Meta(description="The first twenty.")]


class Inconsistency(Struct, frozen=True):
    text: str
    renderings: Annotated[list[Rendering], Meta(description="The usual one, then the others.")]


class ConsistencyReport(Struct, frozen=True):
    document: Document
    side: str
    target: str
    total: int
    next: Annotated[int | None, Meta(description="The `start` of the next page.")]
    terms: Annotated[list[Inconsistency], Meta(description="The likeliest slips first.")]


class _Use(NamedTuple):
    place: TermPlace
    translation: str
    sentence: str
    """The units among which the usual translation is looked for."""
    is_close: bool
    """Whether it can translate the term out of context too. If not, it may be a stray link."""


def check_consistency(corpus: Corpus, request: ConsistencyRequest) -> ConsistencyReport:
    document, langs = corpus.store.document(request.document), corpus.langs()
    check_readable(document)  # the report quotes from all through it
    if document.pairs + document.unpaired > MOST_READ:
        raise QueryError("The report takes a document of up to %(most)s pairs.", most=MOST_READ)
    side, stop = Selection(request.side).source_side(corpus), request.start + PAGE
    mark_costly()
    found = _inconsistencies(corpus, version_of_entries(corpus), side, document)
    following, page = stop if stop < len(found) else None, found[request.start : stop]
    return ConsistencyReport(document, langs[side], langs[1 - side], len(found), following, page)


@lru_cache(8)
def _inconsistencies(
    corpus: Corpus, _version: str, side: int, document: Document
) -> list[Inconsistency]:
    ranked = ranked_terms(corpus, side, [document])
    terms = {term.key: term for term in ranked if term.is_name or term.keyness >= _LEAST_KEYNESS}
    uses = _uses(corpus, side, document, terms)
    scored = filter(None, (_compared(terms[key], own) for key, own in uses.items()))
    found, reported = [], set[tuple[str, Span]]()
    for _, each in sorted(scored, key=lambda each: (-each[0], each[1].text)):
        # One slip shows in a word, and again in each phrase that has the word.
        places = [place for rendering in each.renderings[1:] for place in rendering.places]
        if not all(any(_overlaps(place, *other) for other in reported) for place in places):
            found.append(each)
            reported |= {(place.id, place.span) for place in places}
    return found


def _overlaps(place: TermPlace, pair_id: str, span: Span) -> bool:
    return place.id == pair_id and place.span[0] < span[1] and span[0] < place.span[1]


def _uses(
    corpus: Corpus, side: int, document: Document, terms: dict[TermKey, TermCandidate]
) -> dict[TermKey, dict[str, dict[str, _Use]]]:
    """By term, by the units of its translation, and by pair."""
    languages, curated = corpus.languages(), CuratedEntries.of_side(corpus, side)
    uses: dict[TermKey, dict[str, dict[str, _Use]]] = defaultdict(lambda: defaultdict(dict))
    for stored, runs in runs_in(corpus, side, [document]):
        view = PairView(stored.pair, side, languages)
        units = view.other_language.units(view.there)
        for key, run in (each for each in runs if each.key in terms):
            found = view.translate(run)
            if not found or not found.is_strong or len(found.spans) > 1:
                continue
            if text := curated.filed(terms[key].text, found.text):
                place = TermPlace(stored.id, stored.position, view.there.text, found.spans[0])
                is_outdone = found.clues & Clue.OUTDONE and not terms[key].is_name
                is_close = found.similarity >= SURE_SIMILARITY and not is_outdone
                # 美国人 has 美国 in it, but a longer name is another name.
                own = place.span if terms[key].is_name and _is_name(view, place.span) else (0, 0)
                sentence = _joined([u.key for u in units if not own[0] <= u.start < own[1]])
                use = _Use(place, text, sentence, is_close)
                uses[key][_units(view.other_language, text)][stored.id] = use
    return uses


def _is_name(view: PairView, span: Span) -> bool:
    return any(
        (t.start, t.end) == span and view.other_language.is_name(t) for t in view.there.tokens
    )


@lru_cache(1 << 14)
def _units(language: Language, text: str) -> str:
    return _joined([unit.key for unit in language.units(language.analyse(text))])


def _joined(keys: list[str]) -> str:
    """Joins keys so that `in` tests for a run of whole units."""
    return f" {' '.join(keys)} "


def _compared(
    term: TermCandidate, uses: dict[str, dict[str, _Use]]
) -> tuple[float, Inconsistency] | None:
    """Scores how much a term's other translations look like slips. None if it has no others."""
    usual, *others = sorted(uses, key=lambda units: (-len(uses[units]), units))
    # If the usual translation is in the sentence after all, the link is at fault and not the text.
    variants = [
        own
        for units in others
        if (
            own := [
                use for use in uses[units].values() if use.is_close and usual not in use.sentence
            ]
        )
    ]
    if not variants:
        return None
    kept, departures = len(uses[usual]), sum(map(len, variants))
    steadiness = kept / (kept + departures + 1)
    weight = 1.0 if term.is_name else min(1.0, term.keyness / _SUSPICIOUS_KEYNESS) ** 0.25
    renderings = [
        Rendering(own[0].translation, len(own), [use.place for use in own[:_MOST_PLACES]])
        for own in [list(uses[usual].values()), *variants]
    ]
    return steadiness * weight, Inconsistency(term.text, renderings)
