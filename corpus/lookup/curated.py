"""Editors' verdicts, laid over what the index and the links say."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from corpus.dictionary.renderings import View, as_written
from corpus.dictionary.translations import Listed, list_translations
from corpus.editing.curation import Curation, Curations, Verdict, key_of
from corpus.index.fields import RenderingTerm
from corpus.languages import Language
from corpus.lookup.matches import Match
from corpus.types import Tier

_TIERS = {Verdict.SURE: Tier.SURE, Verdict.POSSIBLE: Tier.POSSIBLE}


@dataclass
class Checked(Listed):
    """A translation that an editor marked, added, or merged others into."""

    spelling: str = ""

    @property
    def text(self) -> str:
        return self.spelling

    @property
    def has_several_headwords(self) -> bool:
        """A pair with two of its variants has been counted twice as well."""
        return len({(term.headword, term.translation) for term in self.terms}) > 1


class Curated:
    """For the headwords of one side."""

    def __init__(self, curations: Curations, language: Language, target: Language) -> None:
        self._curations, self._language, self._target = curations, language, target

    def of(self, headword: str) -> Curation:
        return self._curations.of(self._language, headword.removeprefix(as_written("")))

    def usage(self, headwords: Iterable[str]) -> str:
        notes = dict.fromkeys(self.of(headword).note.usage for headword in sorted(headwords))
        return " ".join(filter(None, notes))

    def pinned(self, headwords: Iterable[str]) -> list[str]:
        return sorted({pair_id for headword in headwords for pair_id in self.of(headword).pinned})

    def wrong(self, terms: Iterable[RenderingTerm]) -> list[RenderingTerm]:
        return [term for term in terms if self.filed(term.headword, term.translation) is None]

    def has_rulings(self, headwords: Iterable[str]) -> bool:
        return any(self.of(headword).rulings for headword in headwords)

    def listing(
        self, terms: Mapping[RenderingTerm, int], headwords: Iterable[str]
    ) -> dict[str, Listed]:
        """An entry's translations: less the wrong, with variants merged, and with added ones."""
        ruled = [headword for headword in sorted(headwords) if self.of(headword).rulings]
        if not ruled:
            return list_translations(terms, self._target)
        filed = {term: self.filed(term.headword, term.translation) for term in terms}
        own = {term: count for term, count in terms.items() if filed[term] == term.translation}
        listed = list_translations(own, self._target)
        for term, into in filed.items():
            if into and term not in own:
                merged = self._checked(listed, into)
                merged.terms[term] = terms[term]
                merged.count += terms[term]
                merged.strong += terms[term] * term.is_strong
        self.set_tiers(listed, ((h, key) for h in ruled for key in self.of(h).rulings))
        return listed

    def set_tiers(self, listed: dict[str, Listed], uses: Iterable[tuple[str, str]]) -> None:
        """By the verdicts on these headwords and folded translations. Of two, the better wins."""
        rulings = [found for headword, key in uses if (found := self.of(headword).rulings.get(key))]
        for verdict in Verdict.POSSIBLE, Verdict.SURE:
            for ruling in rulings:
                if ruling.verdict == verdict:
                    self._checked(listed, ruling.translation).tier = _TIERS[verdict]

    def judged(self, match: Match, headword: str) -> Match:
        """A match with a wrong translation is unlinked, and a variant counts for its main form."""
        if match.headword or match.rendering is None or match.translation is None:
            return match
        if not self.of(headword).rulings:
            return match
        into = self.filed(headword, match.rendering.text)
        if into is None:
            return match._replace(is_linked=False, rendering=None, translation=None, is_wrong=True)
        rendering, key = replace(match.rendering, text=into), key_of(self._target, into)
        return match._replace(rendering=rendering, translation=key, headword=headword)

    def judged_as_found(self, view: View, match: Match, asked: str) -> Match:
        """Under the phrase that was asked for, if it has verdicts, or else the words found."""
        if not self._curations.by_topic or self.of(asked).rulings or not match.is_whole:
            return self.judged(match, asked)
        words = [view.here.tokens[number] for number in match.tokens]
        found = self._language.cite(view.here, words) if len(words) > 1 else words[0].lemma
        return self.judged(match, found)

    def filed(self, headword: str, translation: str) -> str | None:
        """What a translation is listed as. None if it is wrong."""
        return self.of(headword).filed_under(translation, self._target)

    def _checked(self, listed: dict[str, Listed], spelling: str) -> Listed:
        key = key_of(self._target, spelling)
        old = listed.get(key) or Listed(key)
        checked = listed[key] = Checked(**vars(old))
        checked.spelling = checked.spelling or (old.text if old.terms else spelling)
        return checked
