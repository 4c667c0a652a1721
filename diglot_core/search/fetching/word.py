"""Fetches one word. The index holds its translations, so the cost hardly grows with the hits."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from diglot_core.corpus import Corpus
from diglot_core.dictionary.headwords import AttestedForms, TypedWord
from diglot_core.dictionary.judge import indexed_uses
from diglot_core.dictionary.matches import Match, MatchedPair, best_tier
from diglot_core.dictionary.senses import Senses
from diglot_core.dictionary.term_stats import TermStats, TermStatsReader, parse_terms
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index import fields
from diglot_core.index.columns.terms import HeadwordTerms
from diglot_core.index.engines.base import ID, EngineReply, EngineRequest
from diglot_core.index.engines.query import AllOf, AnyOf, Query, Terms
from diglot_core.index.fields import TranslationTerm
from diglot_core.index.pair_view import PairView
from diglot_core.languages.base import clip
from diglot_core.model.pairs import Side, Tier, Token
from diglot_core.search.fetching import Fetched, context, sense_examples
from diglot_core.search.fetching.headword import headword_in_context
from diglot_core.search.fetching.typed_form import fit_form
from diglot_core.search.matching.finders import Pattern, headword_pattern
from diglot_core.search.matching.hit_set import HitSet, KnownWord
from diglot_core.search.patterns.word import WordPattern
from diglot_core.search.ranking import HitOrder, key_cursor
from diglot_core.search.scope import SearchScope

_ATTEMPTS = 3


class _Entry(NamedTuple):
    """The word over the whole corpus, so that no condition changes a headword or a tier."""

    attested: AttestedForms
    lemmas: list[str]
    """What the form can be. The first heads the entry."""
    word: WordPattern
    terms: dict[TranslationTerm, int]
    listed: dict[str, TranslationStats]


class WordFetcher:
    def __init__(self, scope: SearchScope, query: Side, token: Token) -> None:
        self._scope, self._token, language = scope, token, scope.language
        self._engine = scope.corpus.engine
        self._typed = TypedWord.of(query, token, language)
        choices = () if language.spaced else language.unit_choices(query)
        self._characters = [sorted(map(fields.unit_term, keys)) for keys in choices]
        self._picked = clip(language.headword(scope.search.headword.strip()))
        self._asked = sorted({*self._typed.candidates, *filter(None, [self._picked])})
        self._stats = TermStatsReader(scope.corpus, scope.side, self._asked)

    def is_headword(self) -> bool:
        found = indexed_uses(self._scope.corpus)(self._scope.side, self._asked)
        return any(each.alone or each.linked for each in found)

    def bare_word(self) -> WordPattern:
        """For a part of a larger query, which needs the word's forms but not its translations."""
        has_choice = len(self._asked) > 1 and not self._characters
        forms = self._stats.current().forms if has_choice else {}
        return self._word(self._attested(forms))[0]

    def pattern(self) -> Pattern:
        return headword_pattern(self._scope.side, self.bare_word().headwords, self._characters)

    def find(self, view: PairView) -> Iterable[Match]:
        return self.bare_word().find(view)

    def size(self) -> int:
        return self._engine.search(EngineRequest(self.bare_word().query())).total

    def hit_set(self) -> HitSet:
        return self._hit_set(self._entry(self._stats.current()))

    def _hit_set(self, entry: _Entry) -> HitSet:
        word = KnownWord(entry.lemmas, entry.word.headwords, entry.listed)
        pattern = headword_pattern(self._scope.side, word.headwords, self._characters)
        return HitSet(self._scope, pattern, entry.lemmas[0], word)

    def fetch(self) -> Fetched:
        # The request names terms from the cached counts. If the index has changed, ask again.
        scope, stats = self._scope, self._stats.cached()
        has_hits = scope.search.limit > 0
        for _ in range(_ATTEMPTS):
            entry = self._entry(stats)
            senses = scope.senses(entry.word.headwords, entry.listed)
            best_of = partial(self._best_of, entry, stats)
            chosen = sense_examples.choose_pairs(senses, entry.listed, best_of) if has_hits else []
            lifted, is_sampled = self._fit_context(entry, senses, best_of)
            chosen = self._fit_form(entry, senses, chosen)
            lifted = lifted or sense_examples.openers(scope, chosen)
            reply, translations = self._search(entry, lifted)
            if reply.fingerprint == stats.fingerprint:
                break
            stats = self._stats.fitting(reply.fingerprint)
        headwords = entry.word.headwords
        in_hits = self._forms_in_hits(entry) if scope.conditions else entry.attested
        return Fetched(
            total=reply.total,
            hits=reply.hits,
            load=partial(self._load, entry),
            translations=translations,
            headwords=entry.lemmas,
            entry=entry.lemmas[0],
            usage=scope.curated.usage(headwords),
            is_sampled=is_sampled,
            senses=senses,
            examples=self._examples(entry, senses, chosen),
            parts_of_speech=in_hits.parts_of_speech(headwords),
            forms=in_hits.forms(headwords),
            all_translations=entry.listed,
            lifted=lifted,
        )

    def openers(self) -> context.Lifted:
        entry = self._entry(stats := self._stats.current())
        senses = self._scope.senses(entry.word.headwords, entry.listed)
        best_of = partial(self._best_of, entry, stats)
        chosen = sense_examples.choose_pairs(senses, entry.listed, best_of)
        return sense_examples.openers(self._scope, self._fit_form(entry, senses, chosen))

    def index_query(self) -> Query:
        return self._request(self._entry(self._stats.current()), {}).narrowed

    def _entry(self, stats: TermStats) -> _Entry:
        attested = self._attested(stats.forms)
        word, lemmas = self._word(attested, stats.translations)
        terms = {
            t: pairs for t, pairs in stats.translations.items() if t.headword in word.headwords
        }
        listed = word.curated.listing(terms, word.headwords)
        for key, translation in listed.items():
            if translation.tier == Tier.UNLINKED and self._scope.names(key):
                translation.tier = Tier.POSSIBLE
        return _Entry(attested, lemmas, word, terms, listed)

    def _attested(self, forms: Mapping[str, int]) -> AttestedForms:
        ruled = (h for h in self._typed.candidates if self._scope.curated.of(h).rulings)
        return AttestedForms(forms, self._scope.language, list(map(self._spelled, ruled)))

    def _forms_in_hits(self, entry: _Entry) -> AttestedForms:
        hits = self._hit_set(entry)
        allowed = hits.in_documents
        if replace(self._scope.conditions, documents=None):
            allowed = np.zeros(len(allowed), bool)
            for block in hits.blocks():
                allowed[block.first_pair + block.found.pair[block.passing]] = True
        forms = HeadwordTerms(hits.columns, hits.side, self._asked, allowed).forms()
        return AttestedForms(forms, self._scope.language)

    def _spelled(self, headword: str) -> str:
        """How to show a folded headword that the corpus's text does not have."""
        lemma = self._token.lemma
        return lemma if self._scope.language.headword(lemma) == headword else headword

    def _word(
        self, attested: AttestedForms, terms: Iterable[TranslationTerm] = ()
    ) -> tuple[WordPattern, list[str]]:
        """What to search for, and the lemmas that the form can be, with the entry's first."""
        scope, known = self._scope, attested.likeliest(self._typed)
        meant = [self._picked] if self._picked else attested.possible(self._typed)
        spelled, lemma = attested.lemmas, ""
        if scope.is_plain and not self._picked:
            if scope.search.context.strip():
                lemma = headword_in_context(scope, self._typed, attested)
            meant = [clip(scope.language.headword(lemma))] if lemma else known[:1]
            # A link that names a translation need not name its headword too.
            named = scope.target.fold(scope.search.translation.strip())
            having = {
                t.headword for t in terms if named and scope.target.fold(t.translation) == named
            }
            meant = [h for h in (*meant, *known) if h in having][:1] or meant
        meant = meant or [clip(scope.language.headword(self._token.lemma))]
        lemmas = [spelled.get(h) or lemma or self._spelled(h) for h in dict.fromkeys(meant + known)]
        return WordPattern(scope.side, frozenset(meant), self._characters, scope.curated), lemmas

    def _best_of(self, entry: _Entry, stats: TermStats, translation: TranslationStats) -> list[str]:
        """A few good pairs that have this translation and meet the conditions."""
        scope, strong = self._scope, sorted(term for term in translation.terms if term.is_strong)
        if not strong or not scope.conditions.lists(translation.key):
            return []
        conditions = *scope.conditions.queries, *self._link_conditions(entry)
        query = AllOf((self._translated_as(strong), fields.ORIGINALS, *conditions))
        pinned = tuple(scope.curated.pinned(entry.word.headwords))
        words = entry.word.headwords | {translation.text}
        return _best_pairs(scope.corpus, stats.fingerprint, query, pinned, words)

    def _examples(
        self, entry: _Entry, senses: Senses, chosen: Sequence[sense_examples.SensePairs]
    ) -> dict[int, MatchedPair]:
        stored = self._scope.corpus.store.packed_pairs([pairs.example for pairs in chosen])
        by_id, examples = {pair.id: pair.opened() for pair in stored}, {}
        for key, pair_id, _ in chosen:
            if (pair := by_id.get(pair_id)) and not pair.pair.is_hidden:
                view = self._scope.view(pair.pair)
                if matches := [m for m in entry.word.find(view) if m.translation_key == key]:
                    examples[senses[key]] = MatchedPair(pair, view, matches, Tier.SURE)
        return examples

    def _fit_context(
        self, entry: _Entry, senses: Senses, best_of: Callable[[TranslationStats], list[str]]
    ) -> tuple[context.Lifted, bool]:
        """Also says whether only the best examples were compared with the context."""
        scope = self._scope
        if not scope.search.context.strip():
            return {}, False
        linked = (
            entry.word.linked_query(in_parts=False),
            fields.ORIGINALS,
            *scope.conditions.queries,
        )
        reply = self._engine.search(EngineRequest(AllOf(linked), limit=context.EXAMPLES))
        ids = [pair_id for _, pair_id in reply.hits]
        if is_sampled := reply.total > context.EXAMPLES:  # a rare sense may have none among them
            sure = (entry.listed[key] for key in senses if entry.listed[key].tier == Tier.SURE)
            ids += [pair_id for translation in sure for pair_id in best_of(translation)]
        pairs = scope.corpus.store.packed_pairs(list(dict.fromkeys(ids)))
        views = ((pair.id, scope.view(pair.opened().pair)) for pair in pairs)
        examples = ((key, view, [*entry.word.find_headwords(view)]) for key, view in views)
        # In the user's sentence the word may have been read as any of its possible headwords.
        find = replace(entry.word, headwords=frozenset(self._typed.candidates)).find
        return context.fit_context(scope, examples, entry.listed, senses, find), is_sampled

    def _fit_form(
        self, entry: _Entry, senses: Senses, chosen: Sequence[sense_examples.SensePairs]
    ) -> list[sense_examples.SensePairs]:
        """Also gives the senses' pairs in their new order."""
        headword, *others = entry.word.headwords
        found = not others and fit_form(
            self._scope, self._typed.text, headword, entry.attested, entry.listed, senses
        )
        if not found:
            return list(chosen)
        found.apply(entry.listed, senses)
        return sorted(chosen, key=lambda pairs: -found.shares[senses[pairs.key]])

    def _search(
        self, entry: _Entry, lifted: context.Lifted
    ) -> tuple[EngineReply, Mapping[str, TranslationStats]]:
        """Gets the page, and the translations' counts from the same state of the index."""
        scope, request, listed = self._scope, self._request(entry, lifted), entry.listed
        overlapping = [t for t in listed.values() if t.may_count_twice]
        within = (request.query,) if scope.conditions else ()
        request = replace(
            request,
            facets=[self._stats.facet] if scope.conditions else (),
            fingerprinted=self._stats.query,
            after=key_cursor(scope.search),
            limit=scope.search.limit + 1,
            counts=[AllOf((self._translated_as(t.terms), *within)) for t in overlapping],
        )
        reply = self._engine.search(request)
        if scope.conditions:
            listed = scope.recount(listed, parse_terms(reply.facets[0]))
        for translation, count in zip(overlapping, reply.counts, strict=True):
            if translation.key in listed:
                listed[translation.key].count = count
        return reply, listed

    def _request(self, entry: _Entry, lifted: context.Lifted) -> EngineRequest:
        scope, query, narrowing = self._scope, entry.word.query(), None
        wanted = [t for t in entry.listed.values() if scope.wants(t.key)]
        sure = (term for t in wanted if t.tier == Tier.SURE for term in t.terms if term.is_strong)
        if scope.wanted is not None:
            terms = [term for translation in wanted for term in translation.terms]
            narrowing = self._translated_as(terms or self._rejected(entry))
        if scope.conditions:
            query = AllOf((query, *scope.conditions.queries, *self._link_conditions(entry)))
        elif narrowing:  # it implies the query, and no facets are needed of the wider set
            query, narrowing = narrowing, None
        # The engine sorts a band by rank, so each pair that fits the context needs its own.
        pinned = [ids] if (ids := scope.curated.pinned(entry.word.headwords)) else []
        groups = {tier: pinned + [[each] for each in lifted.get(tier, ())] for tier in Tier}
        bands = HitOrder(groups, has_parts=bool(self._characters)).queries(
            self._translated_as(sure), self._linked(entry), entry.word.whole_query()
        )
        return EngineRequest(query, narrowing, bands)

    def _rejected(self, entry: _Entry) -> list[TranslationTerm]:
        """The links that editors marked wrong, if `translation=` names them in one language.

        The list of substitutions shows its rejected rows, and each must open its pairs.
        """
        scope = self._scope
        wrong = entry.word.curated.wrong(entry.terms) if scope.is_one_language else ()
        return [term for term in wrong if scope.is_wanted(scope.target.fold(term.translation))]

    def _link_conditions(self, entry: _Entry) -> list[Query]:
        link = self._scope.conditions.change
        if link is None:
            return []
        query = self._linked(entry)
        if link.names is not None:
            named = (t for t in entry.listed.values() if link.names(t.key))
            query = self._translated_as(term for t in named for term in t.terms)
        return [AllOf(exceptions=(query,)) if link.is_negated else query]

    def _linked(self, entry: _Entry) -> Query:
        """The pairs in which the word has a link that is neither stray nor marked wrong."""
        linked, curated = entry.word.linked_query(), entry.word.curated
        wrong = [term for t in entry.listed.values() if t.tier == Tier.UNLINKED for term in t.terms]
        if curated.has_rulings(entry.word.headwords):
            wrong += curated.wrong(entry.terms)
        if wrong:
            rest = AllOf((linked,), (self._translated_as(wrong),))
            return AnyOf((self._translated_as(entry.terms.keys() - wrong), rest))
        return linked

    def _translated_as(self, terms: Iterable[TranslationTerm]) -> Query:
        return Terms(fields.TRANSLATIONS[self._scope.side], tuple(map(str, terms)))

    def _load(self, entry: _Entry, ids: Sequence[str]) -> Iterator[MatchedPair]:
        scope = self._scope
        for stored in (pair.opened() for pair in scope.corpus.store.packed_pairs(ids)):
            if not stored.pair.is_hidden:  # the index may be a moment behind
                view = scope.view(stored.pair)
                found = [match.unless_stray(entry.listed) for match in entry.word.find(view)]
                if any(m.is_wrong for m in found) and not any(m.translation_key for m in found):
                    # The index ranks such a pair as unlinked, even if a longer word has a link.
                    found = [match.rejected() if match.is_linked else match for match in found]
                matches = [match for match in found if scope.wants(match.translation_key)]
                matches = matches or [match for match in found if match.is_wrong]
                yield MatchedPair(stored, view, matches, best_tier(matches, entry.listed))


@lru_cache(4096)
def _best_pairs(
    corpus: Corpus,
    _fingerprint: tuple[int, int],
    query: Query,
    pinned: tuple[str, ...],
    words: frozenset[str],
) -> list[str]:
    """Cached until the pairs with the headword change, and with them the fingerprint."""
    bands = [Terms(ID, pinned)] if pinned else []
    reply = corpus.engine.search(EngineRequest(query, None, bands, limit=sense_examples.CANDIDATES))
    best = corpus.store.packed_pairs([pair_id for _, pair_id in reply.hits])
    return sense_examples.example_first(best, pinned, words)
