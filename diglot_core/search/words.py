"""Looks up one word. The index holds its translations, so the cost hardly grows with the hits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

from diglot_core.dictionary.curated import CuratedEntries
from diglot_core.dictionary.headwords import AttestedForms
from diglot_core.dictionary.matches import Match, MatchedPair, best_tier, find_runs, translation_key
from diglot_core.dictionary.parts_of_speech import is_borne_out
from diglot_core.dictionary.term_stats import TermStats, TermStatsReader, parsed
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index import fields
from diglot_core.index.engines.base import ID, EngineReply, EngineRequest
from diglot_core.index.engines.query import AllOf, AnyOf, Phrase, Query, Terms
from diglot_core.index.fields import TranslationTerm
from diglot_core.index.pair_view import PairView, as_written
from diglot_core.languages.base import clip
from diglot_core.model.pairs import Side, Tier, Token
from diglot_core.model.schemas import Results
from diglot_core.search import context
from diglot_core.search.conditions import Pattern
from diglot_core.search.paging import batches, next_cursor, parse_cursor
from diglot_core.search.scope import SearchScope, shown
from diglot_core.store.queries import PackedPair

_ATTEMPTS = 3


class WordLookup:
    def __init__(self, scope: SearchScope, query: Side, token: Token) -> None:
        self._scope, self._token = scope, token
        language, side = scope.language, scope.side
        self._form = clip(language.fold(query.form(token)))
        self._candidates = {clip(h): w for h, w in language.headwords(query, token).items()}
        # Where a word may lie inside another, its characters are searched as well.
        choices = () if language.spaced else language.unit_choices(query)
        self._characters = [sorted(map(fields.unit_term, keys)) for keys in choices]
        self._picked = clip(language.fold(scope.search.headword.strip()))
        asked = [self._picked] if self._picked else []
        self._asked = list(dict.fromkeys([*self._candidates, as_written(self._form), *asked]))
        self._stats_reader = TermStatsReader(scope.corpus.engine, side, self._asked)

    @cached_property
    def _stats(self) -> TermStats:
        """Over the whole corpus, so that no condition changes a headword or a tier."""
        return self._stats_reader.current()

    @property
    def is_headword(self) -> bool:
        return bool(self._scope.corpus.engine.search(EngineRequest(self._stats_reader.query)).total)

    def pattern(self) -> Pattern:
        """The word as a part of a larger query, which needs no tally of its translations."""
        scope, forms = (
            self._scope,
            EngineRequest(self._stats_reader.query, facets=self._stats_reader.facets[:1]),
        )
        terms = {} if self._characters else scope.corpus.engine.search(forms).facets[0]
        headwords = self._headwords(self._attested(terms))
        candidates = self._anywhere(headwords)
        return Pattern(scope.side, candidates, True, lambda view: self._matches(view, headwords))

    def results(self) -> Results:
        # The page is asked for in terms of the survey, so it is good only if that still holds.
        self._stats = self._stats_reader.last()
        for _ in range(_ATTEMPTS):
            attested, headwords, listed = self._entry()
            leaders, sampled = self._fit_context(headwords, listed)
            reply, counted = self._page(headwords, listed, leaders)
            if reply.fingerprint == self._stats.fingerprint:
                break
            self._stats = self._stats_reader.anew()
        limit = self._scope.search.limit
        lemmas = attested.lemmas(self._candidates, self._form)
        in_hits = AttestedForms(reply.facets[0], self._scope.language) if reply.facets else attested
        found = self._found([pair_id for _, pair_id in reply.hits[:limit]], headwords, listed)
        translations, heading = shown(counted), self._heading(headwords)
        return Results(
            total=reply.total,
            exact=True,
            next=next_cursor([place for place, _ in reply.hits], limit),
            side=self._scope.language.tag,
            headwords=list(lemmas.values()) or [self._token.lemma],
            parts_of_speech=[
                pos
                for pos in in_hits.parts_of_speech(headwords)
                if is_borne_out(pos, translations, self._scope.language, self._scope.target)
            ],
            forms=in_hits.forms(headwords),
            translations=translations,
            hits=list(map(self._scope.hit, found)),
            sampled=sampled,
            usage=self._scope.curated.usage(headwords),
            entry=heading and lemmas.get(heading, self._spelled(heading)),
        )

    def every_hit(self) -> Iterator[MatchedPair]:
        _, headwords, listed = self._entry()
        for batch in batches(self._scope.corpus.engine, self._request(headwords, listed, {})):
            yield from self._found([pair_id for _, pair_id in batch], headwords, listed)

    def index_query(self) -> Query:
        _, headwords, listed = self._entry()
        return self._request(headwords, listed, {}).narrowed

    def _entry(self) -> tuple[AttestedForms, frozenset[str], dict[str, TranslationStats]]:
        attested = self._attested(self._stats.forms)
        headwords = self._headwords(attested)
        return (
            attested,
            headwords,
            self._curated(headwords).listing(self._terms(headwords), headwords),
        )

    def _attested(self, forms: Mapping[str, int]) -> AttestedForms:
        ruled = (h for h in self._candidates if self._scope.curated.of(h).rulings)
        return AttestedForms(forms, self._scope.language, list(map(self._spelled, ruled)))

    def _spelled(self, headword: str) -> str:
        """For one that the corpus's text does not spell."""
        lemma = self._token.lemma
        return lemma if self._scope.language.fold(lemma) == headword else headword

    def _heading(self, headwords: frozenset[str]) -> str:
        """The one of them that heads the entry. Empty if the reader has yet to pick: стали."""
        if len(headwords) == 1:
            return next(iter(headwords))
        return self._form if self._form in headwords else ""

    def _curated(self, headwords: frozenset[str]) -> CuratedEntries:
        return replace(self._scope.curated, entry=self._heading(headwords))

    def _terms(self, headwords: frozenset[str]) -> dict[TranslationTerm, int]:
        terms = self._stats.translations.items()
        return {term: pairs for term, pairs in terms if term.headword in headwords}

    def _headwords(self, attested: AttestedForms) -> frozenset[str]:
        picked = [self._picked] if self._picked else attested.meant(self._candidates, self._form)
        return frozenset(picked)

    def _fit_context(
        self, headwords: frozenset[str], listed: Mapping[str, TranslationStats]
    ) -> tuple[context.Leaders, bool]:
        scope = self._scope
        if not scope.search.context.strip():
            return {}, False
        translated = self._words(map(fields.translated, headwords))
        linked = AllOf((translated, fields.ORIGINALS, *scope.conditions.queries))
        reply = scope.corpus.engine.search(EngineRequest(linked, limit=context.EXAMPLES))
        packed_pair = scope.corpus.store.packed_pairs([pair_id for _, pair_id in reply.hits])
        views = ((each.id, scope.view(each.opened().pair)) for each in packed_pair)
        examples = ((key, view, [*self._occurrences(view, headwords)]) for key, view in views)
        return context.lift(scope, examples, listed, self._locate), reply.total > context.EXAMPLES

    def _locate(self, view: PairView) -> Iterator[range]:
        """The word in the user's sentence, however it was read there."""
        return (match.tokens for match in self._matches(view, frozenset(self._candidates)))

    def _page(
        self,
        headwords: frozenset[str],
        listed: Mapping[str, TranslationStats],
        leaders: context.Leaders,
    ) -> tuple[EngineReply, Mapping[str, TranslationStats]]:
        """With the translations as that same state of the index counts them."""
        scope, request = self._scope, self._request(headwords, listed, leaders)
        overlapping = [t for t in listed.values() if t.has_several_headwords]
        within = (request.query,) if scope.conditions else ()
        request = replace(
            request,
            facets=self._stats_reader.facets if scope.conditions else (),
            fingerprinted=self._stats_reader.query,
            after=parse_cursor(scope.search.cursor),
            limit=scope.search.limit + 1,
            counts=[AllOf((self._translated_as(t.terms), *within)) for t in overlapping],
        )
        reply = scope.corpus.engine.search(request)
        if scope.conditions:
            listed = scope.recounted(listed, parsed(reply.facets[1]))
        for translation, count in zip(overlapping, reply.counts, strict=True):
            if translation.key in listed:
                listed[translation.key].count = count
        return reply, listed

    def _request(
        self,
        headwords: frozenset[str],
        listed: Mapping[str, TranslationStats],
        leaders: context.Leaders,
    ) -> EngineRequest:
        scope, query, narrowing = self._scope, self._anywhere(headwords), None
        offered = [t for t in listed.values() if scope.wants(t.key)]
        sure = (term for t in offered if t.tier == Tier.SURE for term in t.terms if term.is_strong)
        if scope.wanted_translation:
            narrowing = self._translated_as(term for t in offered for term in t.terms)
        if scope.conditions:
            query = AllOf((query, *scope.conditions.queries, *self._on_links(headwords, listed)))
        elif narrowing:  # with nothing to tally, and implying the rest
            query, narrowing = narrowing, None
        bands = list(self._bands(headwords, self._translated_as(sure), leaders))
        return EngineRequest(query, narrowing, bands, scope.rank)

    def _on_links(
        self, headwords: frozenset[str], listed: Mapping[str, TranslationStats]
    ) -> list[Query]:
        link = self._scope.conditions.link
        if link is None:
            return []
        query = self._linked(headwords)
        if link.names is not None:
            named = (t for t in listed.values() if link.names(t.key))
            query = self._translated_as(term for t in named for term in t.terms)
        return [AllOf(exceptions=(query,)) if link.is_negated else query]

    def _linked(self, headwords: frozenset[str]) -> Query:
        linked = self._words(map(fields.translated, headwords), fields.LINKED_TEXT)
        curated = self._curated(headwords)
        terms = self._terms(headwords) if curated.has_rulings(headwords) else {}
        if wrong := curated.wrong(terms):
            rest = AllOf((linked,), (self._translated_as(wrong),))
            return AnyOf((self._translated_as(terms.keys() - wrong), rest))
        return linked

    def _bands(
        self, headwords: frozenset[str], sure: Query, leaders: context.Leaders
    ) -> Iterator[Query]:
        """In each tier: pins, what fits the context, whole words, inside words, repeats."""
        linked = self._linked(headwords)
        whole = [(self._words(headwords),)] if self._characters else []
        pinned = tuple(self._scope.curated.pinned(headwords))
        for tier, its_hits in zip(Tier, ((sure,), (linked,), ()), strict=True):
            yield from [AllOf((*its_hits, Terms(ID, pinned)))] if pinned else []
            yield from (Terms(ID, (pair_id,)) for pair_id in leaders.get(tier, ()))
            for originals in (fields.ORIGINALS,), ():
                for extent in *whole, ():
                    yield AllOf((*its_hits, *extent, *originals))

    def _anywhere(self, headwords: Iterable[str]) -> Query:
        return self._words(headwords, fields.TEXT)

    def _words(self, terms: Iterable[str], text: tuple[str, str] | None = None) -> Query:
        side = self._scope.side
        words = Terms(fields.WORDS[side], tuple(sorted(terms)))
        if text and self._characters:
            return AnyOf((words, *(Phrase(text[side], run) for run in product(*self._characters))))
        return words

    def _translated_as(self, terms: Iterable[TranslationTerm]) -> Query:
        return Terms(fields.TRANSLATIONS[self._scope.side], tuple(map(str, terms)))

    def _found(
        self, ids: Sequence[str], headwords: frozenset[str], listed: Mapping[str, TranslationStats]
    ) -> Iterator[MatchedPair]:
        scope = self._scope
        for stored in map(PackedPair.opened, scope.corpus.store.packed_pairs(ids)):
            if stored.pair.is_hidden:  # the index may not have heard of it yet
                continue
            view = scope.view(stored.pair)
            matches = [m for m in self._matches(view, headwords) if scope.wants(m.translation_key)]
            yield MatchedPair(stored, view, matches, best_tier(matches, listed))

    def _occurrences(self, view: PairView, headwords: frozenset[str]) -> Iterator[Match]:
        curated = self._curated(headwords)
        for headword, span, token, is_whole, translation in view.occurrences(headwords):
            key = translation_key(view, translation)
            match = Match(
                span, range(token, token + 1), is_whole, bool(translation), translation, key
            )
            yield curated.judged(match, headword)

    def _matches(self, view: PairView, headwords: frozenset[str]) -> Iterator[Match]:
        spans = set()
        for match in self._occurrences(view, headwords):
            spans.add(match.span)
            yield match
        pattern = self._characters
        for span, tokens, is_whole in find_runs(view, pattern) if pattern else ():
            if span not in spans:
                # What translates the longer word is shown, but is no translation of this one.
                is_linked = all(map(view.is_translated, tokens))
                translation = view.translate(tokens) if is_linked else None
                yield Match(span, tokens, is_whole, is_linked, translation, None)
