"""Applies editors' verdicts to the translations that the index and the links give."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.dictionary.judge import Judge
from diglot_core.dictionary.matches import Match
from diglot_core.dictionary.translations import TranslationStats, in_order
from diglot_core.index.fields import TranslationTerm
from diglot_core.languages import Language
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Translation
from diglot_core.store.edits.entries import EntryEdits, EntryEditsCache, Verdict, key_of

_TIERS = {Verdict.SURE: Tier.SURE, Verdict.POSSIBLE: Tier.POSSIBLE}


@dataclass
class CuratedTranslation(TranslationStats):
    """A translation that an editor marked, added, or merged others into."""

    spelling: str = ""

    @property
    def text(self) -> str:
        return self.spelling

    @property
    def may_count_twice(self) -> bool:
        """A pair with two of its variants is counted once for each, too."""
        return len({(term.headword, term.translation) for term in self.terms}) > 1


@dataclass(frozen=True)
class CuratedEntries:
    """The verdicts on one side's headwords. The site and the exports both list entries by it."""

    curations: EntryEditsCache
    language: Language
    target: Language
    judge: Judge

    @classmethod
    def of_side(cls, corpus: Corpus, side: int) -> "CuratedEntries":
        judge = Judge.of(corpus, side)
        language, target = judge.languages[side], judge.languages[1 - side]
        return cls(corpus.curations.refreshed(), language, target, judge)

    def of(self, headword: str) -> EntryEdits:
        return self.curations.of(self.language, headword)

    def usage(self, headwords: Iterable[str]) -> str:
        notes = dict.fromkeys(self.of(headword).note.usage for headword in sorted(headwords))
        return " ".join(filter(None, notes))

    def pinned(self, headwords: Iterable[str]) -> list[str]:
        return sorted({pair_id for headword in headwords for pair_id in self.of(headword).pinned})

    def wrong(self, terms: Iterable[TranslationTerm]) -> list[TranslationTerm]:
        return [term for term in terms if self.filed(term.headword, term.translation) is None]

    def has_rulings(self, headwords: Iterable[str]) -> bool:
        return any(self.of(headword).rulings for headword in headwords)

    def listing(
        self, terms: Mapping[TranslationTerm, int], headwords: Collection[str]
    ) -> dict[str, TranslationStats]:
        """Lists an entry's translations: wrong ones out, variants merged, added ones in."""
        ruled = [headword for headword in sorted(headwords) if self.of(headword).rulings]
        listed = self._merged(terms) if ruled else self.judge.list_translations(terms)
        self.set_tiers(listed, ((h, key) for h in ruled for key in self.of(h).rulings))
        for headword in sorted(headwords):
            for key, spelling in self.of(headword).spellings.items():
                if key in listed:
                    self._checked(listed, spelling).spelling = spelling
        return listed

    def listings(
        self, terms: Mapping[str, Mapping[TranslationTerm, int]]
    ) -> dict[str, dict[str, TranslationStats]]:
        """The same for the entries of several headwords."""
        plain = [h for h in terms if not ((edits := self.of(h)).rulings or edits.spellings)]
        lists = dict(zip(plain, self.judge.list_all([terms[h] for h in plain]), strict=True))
        return {h: lists[h] if h in lists else self.listing(terms[h], [h]) for h in terms}

    def set_tiers(
        self, listed: dict[str, TranslationStats], uses: Iterable[tuple[str, str]]
    ) -> None:
        """Applies the verdicts on these (headword, translation) keys. Of two, the better wins."""
        rulings = [found for h, key in uses if (found := self.of(h).rulings.get(key))]
        for verdict in Verdict.POSSIBLE, Verdict.SURE:
            for ruling in rulings:
                if ruling.verdict == verdict:
                    self._checked(listed, ruling.translation).tier = _TIERS[verdict]

    def judged(self, match: Match, headword: str) -> Match:
        """Applies verdicts to a match: a wrong translation is unlinked, and a variant renamed."""
        if match.translation is None or match.translation_key is None:
            return match
        if not self.of(headword).rulings:
            return match
        into = self.filed(headword, match.translation.text)
        if into is None:
            return match.rejected()
        translation, key = replace(match.translation, text=into), key_of(self.target, into)
        return match._replace(translation=translation, translation_key=key)

    def filed(self, headword: str, translation: str) -> str | None:
        """The text that a translation is listed under, or None if it is marked wrong."""
        return self.of(headword).filed_under(translation, self.target)

    def _merged(self, terms: Mapping[TranslationTerm, int]) -> dict[str, TranslationStats]:
        filed = {term: self.filed(term.headword, term.translation) for term in terms}
        own = {term: count for term, count in terms.items() if filed[term] == term.translation}
        listed = self.judge.list_translations(own)
        for term, into in filed.items():
            if into and term not in own:
                merged = self._checked(listed, into)
                merged.terms[term] = terms[term]
                merged.count += terms[term]
                merged.strong += terms[term] * term.is_strong
        return listed

    def _checked(self, listed: dict[str, TranslationStats], spelling: str) -> CuratedTranslation:
        key = key_of(self.target, spelling)
        old = listed.get(key) or TranslationStats(key)
        checked = listed[key] = CuratedTranslation(**vars(old))
        if checked.tier == Tier.UNLINKED:  # an editor takes it for a translation
            checked.tier = Tier.POSSIBLE
        checked.spelling = checked.spelling or (old.text if old.terms else spelling)
        return checked


def as_translations(listed: Mapping[str, TranslationStats]) -> list[Translation]:
    """Puts translations in order, in the shape of a reply."""
    ordered = in_order(listed)
    return [
        Translation(
            t.text, t.tier, t.count, isinstance(t, CuratedTranslation), renderings=t.renderings
        )
        for t in ordered
    ]
