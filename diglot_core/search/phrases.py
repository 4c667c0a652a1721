"""The set phrases that hold a word or, in a script without spaces, the longer words that do."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from diglot_core.corpus import Corpus
from diglot_core.dictionary.glosses import sure_translations
from diglot_core.dictionary.matches import find_runs
from diglot_core.dictionary.vocabulary import Vocabulary
from diglot_core.index import fields
from diglot_core.index.combinations import PhraseTerm
from diglot_core.index.engines.base import EngineRequest, Facet
from diglot_core.index.engines.query import AllOf, Query, Terms
from diglot_core.languages.base import Rest, clip
from diglot_core.languages.chinese.phrases import is_compound
from diglot_core.languages.phrase_shapes import PhraseShape
from diglot_core.model.pairs import Pair, Side
from diglot_core.model.schemas import Search, SetPhrase
from diglot_core.search.patterns.phrase import phrase_query
from diglot_core.search.scope import SearchScope
from diglot_core.store.edits.entries import Verdict

_LISTED, _WEIGHED, _TRANSLATIONS = 12, 24, 3
_LEAST_PAIRS, _LEAST_SHARE, _LEAST_SHARE_OF_CONTENT = 3, 0.2, 0.33
"""The pairs that translate a phrase as a whole, and their share of all that have it."""
_COMPOUNDS = 100
"""Words to fetch before those with the same characters in another order are dropped."""
_AGREEING = 2
"""The pairs that must give it one and the same translation."""
_LEAST_SHARE_OF_EDGES = 0.03
"""Without parts of speech, an article is told by being far commoner than the phrase."""
_NEARLY_ALL = 0.8


class _Candidate(NamedTuple):
    key: str
    text: str
    shape: PhraseShape
    translations: Counter[str]


def phrases_with(scope: SearchScope, version: str, headword: str) -> list[SetPhrase]:
    """The commonest ones, counted over the whole corpus."""
    return list(_known(scope.corpus, version, scope.side, headword)[:_LISTED])


def phrase_in_context(scope: SearchScope, version: str, headword: str) -> SetPhrase | None:
    """The longest phrase with the word that the user's sentence holds."""
    language, text = scope.language, scope.search.context.strip()
    if not text:
        return None
    sentence, empty = language.analyse(text), Side("", ())
    if language.spaced:
        view = scope.view(Pair((empty, sentence) if scope.side else (sentence, empty)))
        held = [
            phrase
            for phrase in _known(scope.corpus, version, scope.side, headword)
            for _, run, _ in find_runs(view, language.unit_choices(language.analyse(phrase.text)))
            if all(sentence.tokens[number].is_word for number in run)
        ]
    else:
        words = {t.lemma for t in sentence.tokens if headword in language.fold(t.lemma)}
        # If the word also stands alone there, the reader may well mean that one.
        if headword in map(language.fold, words):
            return None
        # The segmenter may have made a still longer word of it, which the corpus lacks: 打开门.
        known = _known(scope.corpus, version, scope.side, headword)
        held = [phrase for phrase in known if any(phrase.text in word for word in words)]
        held += _described(scope, headword, sorted(words))
    return max(held, key=lambda phrase: (len(phrase.text), phrase.count), default=None)


@lru_cache(8192)
def _known(corpus: Corpus, _version: str, side: int, headword: str) -> tuple[SetPhrase, ...]:
    scope = SearchScope(corpus, corpus.languages(), side, Search(headword))
    found = (_set_phrases if scope.language.spaced else _compounds)(scope, headword)
    return tuple(sorted(found, key=lambda phrase: (-phrase.count, phrase.text)))


def _set_phrases(scope: SearchScope, headword: str) -> list[SetPhrase]:
    candidates = _candidates(scope, headword)
    queries = [scope.language.analyse(candidate.text) for candidate in candidates]
    counts = _counts(scope, [phrase_query(scope, query) for query in queries])
    kept = {
        candidate.key: SetPhrase(candidate.text, count, translations)
        for candidate, query, count in zip(candidates, queries, counts, strict=True)
        if _is_set(scope, candidate, count)
        and (translations := _curated(scope, query, candidate.translations))
    }
    # A few pairs cannot show whether the preposition belongs: по крайней мере, из чистого золота.
    unsettled = {
        candidate.key
        for candidate, query, count in zip(candidates, queries, counts, strict=True)
        if candidate.shape != PhraseShape.FUNCTION
        and query.tokens[0].pos == "ADP"
        and count <= _LEAST_PAIRS
    }
    return [p for key, p in kept.items() if key not in unsettled and not _is_redundant(key, kept)]


def _candidates(scope: SearchScope, headword: str) -> list[_Candidate]:
    """Runs of words that several pairs translate as a whole. A repeated sentence counts once."""
    having = AllOf((Terms(fields.WORDS[scope.side], (headword,)), fields.ORIGINALS))
    facet = Facet(fields.PHRASES[scope.side], (fields.prefix(headword),))
    (terms,) = scope.corpus.engine.search(EngineRequest(having, facets=[facet])).facets
    spellings: dict[str, Counter[tuple[str, PhraseShape]]] = defaultdict(Counter)
    translations: dict[str, Counter[str]] = defaultdict(Counter)
    for written, pairs in sorted(terms.items()):
        term = PhraseTerm.parse(written)
        spellings[term.key][term.text, term.shape] += pairs
        translations[term.key][term.translation] += pairs
    recurring = [key for key, own in translations.items() if max(own.values()) >= _AGREEING]
    recurring.sort(key=lambda key: -translations[key].total())
    # Two readings of one form give two keys, and the commoner stands for both.
    by_text: dict[str, _Candidate] = {}
    for key in recurring[:_WEIGHED]:
        text, shape = spellings[key].most_common(1)[0][0]
        candidate = _Candidate(key, text, shape, translations[key])
        by_text.setdefault(scope.language.fold(text), candidate)
    return list(by_text.values())


def _is_set(scope: SearchScope, candidate: _Candidate, count: int) -> bool:
    as_a_whole, shape = candidate.translations.total(), candidate.shape
    share = _LEAST_SHARE_OF_CONTENT if shape == PhraseShape.CONTENT else _LEAST_SHARE
    least = _AGREEING if shape == PhraseShape.TERM else _LEAST_PAIRS
    if count < _AGREEING or as_a_whole < max(least, share * count):
        return False
    if shape != PhraseShape.UNTAGGED:
        return True
    words = candidate.key.split()
    edges = [Terms(fields.WORDS[scope.side], (word,)) for word in (words[0], words[-1])]
    return count >= _LEAST_SHARE_OF_EDGES * max(_counts(scope, edges))


def _is_redundant(key: str, phrases: dict[str, SetPhrase]) -> bool:
    """Of two nested phrases, the longer is listed if it has nearly all the shorter one's pairs."""
    count = phrases[key].count
    for other, phrase in phrases.items():
        if other != key and f" {key} " in f" {other} " and phrase.count >= _NEARLY_ALL * count:
            return True
        if f" {other} " in f" {key} " and count < _NEARLY_ALL * phrase.count:
            return True
    return False


def _curated(scope: SearchScope, query: Side, translations: Counter[str]) -> list[str]:
    """Its recurring translations, after the verdicts on the phrase's own entry."""
    entry = scope.language.cite(query, [token for token in query.tokens if token.is_word])
    rulings = scope.curated.of(entry).rulings.values()
    texts = [ruling.translation for ruling in rulings if ruling.verdict == Verdict.SURE]
    texts += [text for text, pairs in translations.most_common() if pairs >= _AGREEING]
    filed = (scope.curated.filed(entry, text) for text in texts)
    return list(dict.fromkeys(filter(None, filed)))[:_TRANSLATIONS]


def _compounds(scope: SearchScope, headword: str) -> list[SetPhrase]:
    language = scope.language
    query = language.analyse(headword)
    units = [clip(unit.key) for unit in language.units(query)]
    if not units:
        return []
    vocabulary = Vocabulary(scope.corpus, scope.side)
    words = vocabulary.headwords_with(units, _COMPOUNDS)
    listed = [word for word in words if headword in word != headword and is_compound(word)][
        :_LISTED
    ]
    lemmas = vocabulary.lemmas(listed)
    longer = [lemmas[word][0] for word in listed if word in lemmas]
    return _described(scope, headword, longer)


def _described(scope: SearchScope, headword: str, words: Sequence[str]) -> list[SetPhrase]:
    """The first of these words that have a sure translation, and are more than the headword."""
    listed = [headword, *[*filter(is_compound, words)][:_LISTED]]
    found = sure_translations(scope.corpus, scope.side, listed)
    sure = {word: texts[:_TRANSLATIONS] for word, texts in found.items() if texts}
    own = sure.pop(headword, [])
    for word in [w for w in sure if sure[w][0] in own and _adds_grammar(scope, w, headword)]:
        del sure[word]
    counts = _counts(scope, [_pairs_with(scope, word) for word in sure])
    return [SetPhrase(word, count, sure[word]) for word, count in zip(sure, counts, strict=True)]


def _adds_grammar(scope: SearchScope, word: str, headword: str) -> bool:
    """As 手里 does to 手, and 一天 to 天."""
    side = scope.language.analyse(word)
    return any(
        part.lemma == headword and part.rest in (Rest.GRAMMAR, Rest.COUNTING)
        for part in scope.language.parts(side, side.tokens[0])
    )


def _pairs_with(scope: SearchScope, word: str) -> Query:
    """What a search for a word finds in a script without spaces: any run of its characters."""
    return phrase_query(scope, scope.language.analyse(word))


def _counts(scope: SearchScope, queries: Sequence[Query]) -> list[int]:
    request = EngineRequest(Terms(fields.MARKS, ()), counts=queries)
    return scope.corpus.engine.search(request).counts if queries else []
