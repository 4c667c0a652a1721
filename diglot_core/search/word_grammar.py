"""The grammar in the head of an entry, from the language's own rules and from the corpus."""

from collections import Counter
from functools import lru_cache

from diglot_core.corpus import Corpus
from diglot_core.dictionary.term_stats import terms_of
from diglot_core.dictionary.vocabulary import commonest_first
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest, Facet
from diglot_core.index.engines.query import AllOf, Terms
from diglot_core.index.pair_view import FUNCTION_WORDS, PairView
from diglot_core.languages.base import clip
from diglot_core.model.pairs import primary
from diglot_core.model.schemas import Government, Search, WordGrammar
from diglot_core.search.scope import SearchScope

_GOVERNED_PAIRS, _GOVERNED_SHARE, _MOST_GOVERNED = 3, 0.12, 3
_SHARED_MEANING = 0.2
"""Of one partner's pairs, the share whose translation the other partner has too."""
_SAMPLED, _NEIGHBOURS = 150, 8
_CLASSIFIER = "q"
"""jieba's tag for words such as 个, which are stored as nouns."""
_NO_NEIGHBOURS = FUNCTION_WORDS | {"PROPN", "X"}
_UNTRANSLATED = 0.45
"""The share of its uses in which a grammar word, other than a particle, has no link."""


def grammar_of(scope: SearchScope, version: str, lemma: str, pos: str) -> WordGrammar:
    """`pos` is the word's commonest part of speech in the corpus."""
    return _grammar(scope.corpus, version, scope.side, lemma, pos)


@lru_cache(8192)
def _grammar(corpus: Corpus, _version: str, side: int, lemma: str, pos: str) -> WordGrammar:
    scope = SearchScope(corpus, corpus.languages(), side, Search(lemma))
    headword = clip(scope.language.headword(lemma))
    if pos in FUNCTION_WORDS or scope.language.readings(lemma)[0].grammar == _CLASSIFIER:
        return _of_grammar_word(scope, headword, is_particle=pos == "PART")
    if primary(scope.language.tag) != "ru" or pos not in ("NOUN", "VERB"):
        return WordGrammar()
    from diglot_core.languages.russian.aspect import aspects, possible_partners
    from diglot_core.languages.russian.gender import gender

    if pos == "NOUN":
        return WordGrammar(gender=gender(lemma))
    governs, own = _governs(scope, headword), aspects(lemma)
    if len(own) != 1:
        return WordGrammar(aspect="both" if own else "", governs=governs)
    partners = possible_partners(lemma, is_perfective="perf" in own)
    return WordGrammar(
        aspect="perfective" if "perf" in own else "imperfective",
        partner=_partner(scope, headword, partners),
        governs=governs,
    )


def _governs(scope: SearchScope, headword: str) -> list[Government]:
    having = AllOf((Terms(fields.WORDS[scope.side], (headword,)), fields.ORIGINALS))
    facet = Facet(fields.GOVERNMENT[scope.side], (fields.prefix(headword),), _MOST_GOVERNED)
    reply = scope.corpus.engine.search(EngineRequest(having, facets=[facet]))
    return [
        Government(*term.split(fields.ARROW)[1:])
        for term, pairs in commonest_first(reply.facets[0].items())
        if pairs >= max(_GOVERNED_PAIRS, _GOVERNED_SHARE * reply.total)
    ]


def _partner(scope: SearchScope, headword: str, partners: list[str]) -> str:
    """Of the verbs that have a partner's form, the one that shares most translations."""
    if not partners:
        return ""
    spelled = {scope.language.fold(partner): partner for partner in partners}
    translations = _translations(scope, [headword, *spelled])
    own, scores = translations[headword], {}
    for key, partner in spelled.items():
        shared = own.keys() & translations[key].keys()
        if any(
            sum(each[text] for text in shared) > _SHARED_MEANING * each.total()
            for each in (own, translations[key])
        ):
            scores[partner] = (own & translations[key]).total()
    return max(scores, key=scores.__getitem__, default="")


def _translations(scope: SearchScope, headwords: list[str]) -> dict[str, Counter[str]]:
    counted = {headword: Counter[str]() for headword in headwords}
    for terms in terms_of(scope.corpus, scope.side, headwords):
        for term, pairs in terms.items():
            counted[term.headword][term.translation] += pairs
    return counted


def _of_grammar_word(scope: SearchScope, headword: str, *, is_particle: bool) -> WordGrammar:
    """Reads its best examples. A word such as 因为, which is nearly always translated, is none."""
    language, corpus = scope.language, scope.corpus
    having = AllOf((Terms(fields.WORDS[scope.side], (headword,)), fields.ORIGINALS))
    hits = corpus.engine.search(EngineRequest(having, limit=_SAMPLED)).hits
    translations = Counter[str]()
    neighbours: dict[int, list[str]] = {-1: [], 1: []}
    for stored in corpus.store.pairs([pair_id for _, pair_id in hits]):
        view = scope.view(stored.pair)
        tokens = view.here.tokens
        for number in (n for n, t in enumerate(tokens) if language.fold(t.lemma) == headword):
            translation = view.translation(number)
            translations[translation.text if translation else ""] += 1
            for step, found in neighbours.items():
                if 0 <= number + step < len(tokens) and tokens[number + step].is_word:
                    found.append(_joined(view, number, number + step))
    uses, untranslated = translations.total(), translations.pop("", 0)
    has_no_usual = is_particle and 2 * max(translations.values(), default=0) < uses
    if not has_no_usual and untranslated <= _UNTRANSLATED * uses:
        return WordGrammar()
    # It leans on the side where it more often has a word: ли never opens a clause, nor 把 ends one.
    leaning = max(neighbours[1], neighbours[-1], key=len)
    beside = Counter(text for text in leaning if text)
    usual = [text for text, count in commonest_first(beside.items()) if count > 1]
    return WordGrammar(is_grammar_word=True, goes_with=usual[:_NEIGHBOURS])


def _joined(view: PairView, number: int, neighbour: int) -> str:
    """The two words as they stand, or nothing if the neighbour would teach nothing."""
    tokens, language = view.here.tokens, view.language
    if tokens[neighbour].pos in _NO_NEIGHBOURS:
        return ""
    words = [tokens[each] for each in sorted((number, neighbour))]
    if language.spaced:
        return " ".join(language.spelling(view.here.form(word)) for word in words)
    return language.cite(view.here, words)
