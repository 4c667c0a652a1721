"""Any language that has no module of its own."""

from collections.abc import Iterator, Sequence

from simplemma import Lemmatizer
from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY, DefaultStrategy
from simplemma.strategies.dictionaries import StreamDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from diglot_core.languages.base import Analysis, Language
from diglot_core.languages.joined import JOINED, pieces
from diglot_core.model.pairs import Side, Span, Token, primary

_UNLIKELY, _RARE = 0.1, 0.01
_USUAL_LEMMAS = {
    "en": {"'m": "be", "'re": "be", "'ve": "have", "'d": "would", "sha": "shall"},
    "fr": {"je": "je", "j'": "je", "me": "me", "m'": "me", "tu": "tu", "te": "te", "t'": "te"}
    | {f"t-{pronoun}": pronoun for pronoun in ("il", "ils", "elle", "elles", "on")},
}
"""Where simplemma's lemma is not the one that a dictionary would list."""


class Generic(Language):
    saves_memory = False
    """Keeps the dictionaries packed. German's then takes 100 MB less, and a new word longer."""

    def __init__(self, tag: str) -> None:
        super().__init__(tag)
        self._code = primary(tag)
        self._dictionaries = (
            StreamDictionaryFactory() if self.saves_memory else DEFAULT_DICTIONARY_FACTORY
        )
        strategy = DefaultStrategy(dictionary_factory=self._dictionaries)
        self._lemmatiser = Lemmatizer(lemmatization_strategy=strategy)

    def plain(self, form: str) -> str:
        return super().plain(form).replace("’", "'").replace("' ", "'")

    def readings_at(self, forms: Sequence[str], number: int) -> Sequence[Analysis]:
        """In German, letter case settles the lemma, except at the start of a sentence."""
        readings = self.readings(forms[number])
        is_inside = number and forms[number - 1].isalpha() and not forms[number].isupper()
        return readings[:1] if self._code == "de" and is_inside else readings

    def rare_readings(self, form: str) -> Sequence[Analysis]:
        """simplemma knows one lemma for a form, which may also be a word itself: été, saw."""
        lemmas = {self.fold(reading.lemma) for reading in self.readings(form)}
        if not form.isalpha() or self.fold(form) in lemmas:
            return ()
        word = self.plain(form)
        return [Analysis(word if self._code == "de" else word.lower(), "X", weight=_RARE)]

    def is_name(self, token: Token) -> bool:
        common = token.lemma if self._code == "de" else token.lemma.lower()
        return token.lemma.istitle() and not self._is_known(common)

    def headwords(self, query: Side, token: Token) -> dict[str, float]:
        """Prefers the lemma that is spelled like the query: Gipfel over gipfeln."""
        weights, form = super().headwords(query, token), self.fold(query.form(token))
        if not weights[form]:
            return weights
        return {word: 1.0 if word == form else _UNLIKELY for word in weights}

    def _is_known(self, word: str) -> bool:
        if self._code not in SUPPORTED_LANGUAGES:
            return False
        return self.plain(word) in self._dictionaries.get_dictionary(self._code)

    def _token_spans(self, text: str) -> Iterator[Span]:
        def is_known(word: str) -> bool:
            return self._is_known(word) or self._is_known(word.lower())

        spans = list(super()._token_spans(text))
        if self._code not in SUPPORTED_LANGUAGES:
            return iter(spans)
        starts, ends = {start for start, _ in spans}, {end for _, end in spans}
        words = [
            piece
            for found in JOINED.finditer(text)
            if found.start() in starts and found.end() in ends
            for piece in pieces(text, found.span(), self._code, is_known)
        ]
        covered = {at for start, end in words for at in range(start, end)}
        return iter(sorted([*words, *(span for span in spans if span[0] not in covered)]))

    def _word_readings(self, word: str) -> tuple[Analysis, ...]:
        code = self._code
        if code not in SUPPORTED_LANGUAGES:
            return super()._word_readings(word)
        if usual := _USUAL_LEMMAS.get(code, {}).get(word.lower()):
            return (Analysis(usual, "X"),)
        if "-" in word and code != "de" and not self._is_known(word):
            word = word.lower()  # simplemma would keep the capital of Peut-être
        if code == "de" and not self._is_known(word) and self._is_known(word.replace("ss", "ß")):
            word = word.replace("ss", "ß")  # Swiss Fuss is Fuß, and no form of fussen
        # Letter case can change the lemma (Essen, essen), and a query may come in any case.
        spellings = word, word.lower(), word.capitalize()
        lemmas: dict[str, Analysis] = {}
        for spelling, weight in zip(spellings, (1.0, 0.3, 0.1), strict=True):
            lemma = self._lemmatiser.lemmatize(spelling, code)
            lemmas.setdefault(self.fold(lemma), Analysis(lemma, "X", weight=weight))
        return tuple(lemmas.values())
