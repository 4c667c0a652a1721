"""Chooses the headword that a form stands for in the user's sentence: плачу, "pay" or "weep"."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from diglot_core.dictionary.context.senses import fit
from diglot_core.dictionary.context.uses import WordUse
from diglot_core.dictionary.headwords import AttestedForms, TypedWord
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import AllOf, Terms
from diglot_core.languages import Language
from diglot_core.languages.base import Analysis
from diglot_core.search.scope import SearchScope

_EXAMPLES = 40
_CORPUS_WEIGHT = 0.5
_UNSEEN = 0.5
"""The uses that a headword is credited with if the corpus has it only in other forms."""
_CERTAIN, _TELLING = 0.9, 1.5
"""Grammar picks a word that the corpus lacks if it makes it this likely, and this much likelier."""


def headword_in_context(scope: SearchScope, typed: TypedWord, attested: AttestedForms) -> str:
    """Gives the lemma, or nothing if the sentence lacks the form or cannot tell."""
    language, sentence, known = scope.language, scope.context, attested.likeliest(typed)
    forms = [sentence.form(token) for token in sentence.tokens]
    same = (n for n, form in enumerate(forms) if language.fold(form) == language.fold(typed.text))
    place = scope.place_in_context(range(number, number + 1) for number in same)
    if place is None or not known:
        return ""
    readings = language.readings_at(forms, place.start)
    here = _likelihoods(readings, language)
    alone = _likelihoods(language.readings(forms[place.start]), language)
    best = language.headword(readings[0].lemma)
    if best not in known and best in alone and here[best] >= max(_CERTAIN, _TELLING * alone[best]):
        return readings[0].lemma
    if len(known) == 1:
        return ""
    uses = {headword: attested.uses(typed, headword) for headword in known}
    context = WordUse.of(sentence, place, language)
    examples = [(use, headword) for headword in known for use in _examples(scope, headword)]
    topic = dict.fromkeys(known, 0.0)
    if examples:  # each headword is scored as a sense would be, with its frequency left out
        alike, apart = dict.fromkeys(known, 1), {h: number for number, h in enumerate(known)}
        topic = fit(scope.corpus.store, (language,) * 2, context, examples, alike, apart)[1]

    def score(headword: str) -> float:
        grammar = here[headword] / alone[headword] if headword in here.keys() & alone else 1
        usage = uses[headword] + typed.candidates[headword] + _UNSEEN
        return math.log(grammar) + _CORPUS_WEIGHT * math.log(usage) + topic[headword]

    return attested.lemmas[max(known, key=score)]


def _likelihoods(readings: Iterable[Analysis], language: Language) -> dict[str, float]:
    weights: dict[str, float] = defaultdict(float)
    for reading in readings:
        weights[language.headword(reading.lemma)] += max(reading.weight, 1e-12)
    return {headword: weight / sum(weights.values()) for headword, weight in weights.items()}


def _examples(scope: SearchScope, headword: str) -> Iterator[WordUse]:
    having = AllOf((Terms(fields.WORDS[scope.side], (headword,)), fields.ORIGINALS))
    hits = scope.corpus.engine.search(EngineRequest(having, limit=_EXAMPLES)).hits
    for stored in scope.corpus.store.pairs([pair_id for _, pair_id in hits]):
        view = scope.view(stored.pair)
        for found in view.occurrences(frozenset([headword])):
            yield WordUse.of(view.here, range(found.token, found.token + 1), scope.language)
