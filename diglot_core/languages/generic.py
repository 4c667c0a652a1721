"""Any language that has no module of its own."""

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from diglot_core.languages.base import Analysis, Language
from diglot_core.model.pairs import Side, Token, primary

_UNLIKELY = 0.1


class Generic(Language):
    def headwords(self, query: Side, token: Token) -> dict[str, float]:
        """Prefers the lemma that is spelled like the query: Gipfel over gipfeln."""
        weights, form = super().headwords(query, token), self.fold(query.form(token))
        if not weights[form]:
            return weights
        return {word: 1.0 if word == form else _UNLIKELY for word in weights}

    def _word_readings(self, word: str) -> tuple[Analysis, ...]:
        code = primary(self.tag)
        if code not in SUPPORTED_LANGUAGES:
            return super()._word_readings(word)
        # Letter case can change the lemma (Essen, essen), and a query may come in any case.
        spellings = word, word.lower(), word.capitalize()
        lemmas: dict[str, Analysis] = {}
        for spelling, weight in zip(spellings, (1.0, 0.3, 0.1), strict=True):
            lemma = simplemma.lemmatize(spelling, code)
            lemmas.setdefault(self.fold(lemma), Analysis(lemma, "X", weight=weight))
        return tuple(lemmas.values())
