"""Which headwords a typed word stands for, going by the forms that the corpus holds."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from diglot_core.index.fields import ARROW
from diglot_core.index.pair_view import as_written
from diglot_core.languages import Language
from diglot_core.model.schemas import Form

_LIKELY = 0.25


class _Seen(NamedTuple):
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
        self._language, self._added = language, added
        self._seen = []
        for term, pairs in sorted(terms.items(), key=lambda item: (-item[1], item[0])):
            headword, form, lemma, pos = term.split(ARROW)
            self._seen.append(_Seen(headword, form, lemma, pos, pairs))

    def lemmas(self, candidates: Mapping[str, float], form: str) -> dict[str, str]:
        """The candidates that occur, with their usual spellings. The form itself comes first."""
        spellings = {self._language.headword(word): word for word in self._added}
        spellings |= {seen.headword: seen.lemma for seen in reversed(self._seen)}
        ordered = sorted(candidates, key=lambda headword: (headword != form, -candidates[headword]))
        return {headword: spellings[headword] for headword in ordered if headword in spellings}

    def meant(self, candidates: Mapping[str, float], form: str) -> list[str]:
        """The headwords to search when the user has picked none."""
        known, fold = self.lemmas(candidates, form), self._language.fold
        likely = [h for h in known if h == form or candidates[h] >= _LIKELY]
        if form in known:
            # Whoever types дорога does not want every дорогой, only those spelled дорога.
            is_rare = 0 < candidates[form] < _LIKELY
            others = [h for h in likely if is_rare and fold(h) != fold(form)]
            return [form, *others, as_written(form)]
        with_form = {s.headword for s in self._seen if fold(s.form) == fold(form)}
        return [h for h in known if h in likely or h in with_form] or list(known) or [form]

    def forms(self, headwords: Collection[str]) -> list[Form]:
        # A form that was read in two ways stands under both, and is one form to the reader.
        forms: Counter[str] = Counter()
        for form, _, _, pairs in self._distinct(headwords):
            forms[form] += pairs
        return [Form(form, pairs) for form, pairs in forms.most_common()]

    def parts_of_speech(self, headwords: Collection[str]) -> list[str]:
        """The parts of speech that account for a tenth of the uses or more."""
        uses: Counter[str] = Counter()
        for _, _, pos, pairs in self._distinct(headwords):
            uses[pos] += pairs
        return [pos for pos, n in uses.most_common() if pos != "X" and 10 * n >= uses.total()]

    def _distinct(self, headwords: Collection[str]) -> list[tuple[str, str, str, int]]:
        return list(dict.fromkeys(seen[1:] for seen in self._seen if seen.headword in headwords))
