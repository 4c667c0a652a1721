"""Which headword a typed word stands for, going by how the corpus uses its form."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from diglot_core.index.fields import ARROW
from diglot_core.languages import Language
from diglot_core.languages.base import clip
from diglot_core.model.pairs import Side, Token
from diglot_core.model.schemas import Form

_LIKELY = 0.25
_AS_LISTED = 4
"""People look up dictionary forms. So часы, "clock", beats час unless it is this much rarer."""
_SELDOM = 0.2
"""A form that is this seldom its own lemma gets no such favour: сорока, "magpie"."""
_RULED_OUT = 0.001


class TypedWord(NamedTuple):
    text: str
    key: str
    """The headword that it would be if it were a dictionary form."""
    candidates: dict[str, float]
    """The headwords that it can be, with the analyser's likelihoods."""

    @classmethod
    def of(cls, query: Side, token: Token, language: Language) -> "TypedWord":
        text = query.form(token)
        candidates = {clip(h): weight for h, weight in language.headwords(query, token).items()}
        return cls(text, clip(language.headword(text)), candidates)


class _SeenForm(NamedTuple):
    headword: str
    form: str
    lemma: str
    pos: str
    pairs: int


class AttestedForms:
    """The forms of a word's possible headwords."""

    def __init__(
        self, terms: Mapping[str, int], language: Language, added: Collection[str] = ()
    ) -> None:
        """`added` are headwords that editors gave translations, even if the text lacks them."""
        self._language, self._seen = language, []
        for term, pairs in sorted(terms.items(), key=lambda item: (-item[1], item[0])):
            headword, form, lemma, pos = term.split(ARROW)
            self._seen.append(_SeenForm(headword, form, lemma, pos, pairs))
        self.lemmas = {language.headword(word): word for word in added}
        """The usual spelling of each headword that occurs."""
        self.lemmas |= {seen.headword: seen.lemma for seen in reversed(self._seen)}

    def likeliest(self, typed: TypedWord) -> list[str]:
        """The word's possible headwords that occur, likeliest first."""
        language = self._language
        spelled_so = {language.headword(each.lemma) for each in language.readings(typed.text)}

        def score(headword: str) -> tuple[float, int]:
            weight, pairs = typed.candidates[headword], self._pairs(headword)
            uses = self.uses(typed, headword) + weight
            # лет is no way to write лёт, nor пил to write the name Пил.
            if self.lemmas[headword] in (typed.text, language.spelling(typed.text)):
                uses = max(pairs, 1) * (1 if 0 < weight < _SELDOM else _AS_LISTED)
            if self.lemmas[headword] == typed.text != typed.text.lower():  # Роза, not роза
                uses *= _AS_LISTED
            return uses * (1 if headword in spelled_so or not weight else _RULED_OUT), pairs

        return sorted(sorted(typed.candidates.keys() & self.lemmas), key=score, reverse=True)

    def possible(self, typed: TypedWord) -> list[str]:
        """The headwords that a word stands for in a larger query, which shows no one entry."""
        known = self.likeliest(typed)
        # Whoever types дорога does not want every дорогой.
        if known[:1] == [typed.key]:
            return [typed.key]
        return [h for h in known if typed.candidates[h] >= _LIKELY or self.uses(typed, h)] or known

    def uses(self, typed: TypedWord, headword: str) -> int:
        """The pairs in which the typed form was read as this headword."""
        return sum(self.terms(headword, typed.text).values())

    def terms(self, headword: str, form: str | None = None) -> dict[str, int]:
        """The index terms of a headword's forms, or of one form."""
        fold = self._language.fold
        return {
            ARROW.join(seen[:-1]): seen.pairs
            for seen in self._seen
            if seen.headword == headword and (form is None or fold(seen.form) == fold(form))
        }

    def forms(self, headwords: Collection[str]) -> list[Form]:
        forms: Counter[str] = Counter()
        for seen in self._of(headwords):
            forms[seen.form] += seen.pairs
        return [Form(form, pairs) for form, pairs in forms.most_common()]

    def parts_of_speech(self, headwords: Collection[str]) -> list[str]:
        """The parts of speech that account for a tenth of the uses or more."""
        uses: Counter[str] = Counter()
        for seen in self._of(headwords):
            uses[seen.pos] += seen.pairs
        return [pos for pos, n in uses.most_common() if pos != "X" and 10 * n >= uses.total()]

    def _pairs(self, headword: str) -> int:
        return sum(seen.pairs for seen in self._of([headword]))

    def _of(self, headwords: Collection[str]) -> list[_SeenForm]:
        return [seen for seen in self._seen if seen.headword in headwords]
