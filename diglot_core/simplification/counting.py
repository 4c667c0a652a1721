"""Counts substitutions in linked pairs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from msgspec import Struct

from diglot_core.index.pair_view import PairTranslation, PairView
from diglot_core.languages import Language, Languages
from diglot_core.model.pairs import Pair, Side, Span, Token
from diglot_core.simplification.ranking import likelihood, support, traits
from diglot_core.simplification.roots import share_root

Key = tuple[str, str]
"""A word and its replacement, as folded lemmas."""
_VAGUE = "много", "мало", "немного", "немало", "несколько", "сколько", "столько"
_READABLE_TOKENS = 20
"""The best length for an example, in words on both sides together."""


class Change(Enum):
    IDENTICAL = auto()
    INFLECTED = auto()
    REPLACED = auto()


class Substitution(Struct, array_like=True, frozen=True, gc=False):
    key: Key
    word: str
    replacement: str
    count: int
    """The pairs with this substitution."""
    word_count: int
    """The pairs whose original has the word."""
    uses: tuple[int, int]
    """How often the word and its replacement occur, on both sides together."""
    same_root: bool
    likelihood: float
    example: str
    spans: tuple[Span, Span]


class Totals(Struct, frozen=True):
    """One aligner's links between single words. Punctuation and numbers are never counted."""

    links: int
    identical: int
    inflected: int
    replaced: int
    unique: int


class WordList(Struct, frozen=True, eq=False):
    state: str
    """The version of the corpus that it was counted from."""
    pairs: int
    words: int
    totals: Totals
    substitutions: list[Substitution]
    """The likeliest synonyms first."""


def change_of(here: Side, word: Token, there: Side, other: Token, language: Language) -> Change:
    """Classifies a link. It is an inflection if either word can be a form of the other."""
    fold = language.fold
    if fold(here.form(word)) == fold(there.form(other)):
        return Change.IDENTICAL
    lemma, other_lemma = fold(word.lemma), fold(other.lemma)
    is_one = lemma in map(fold, (other.lemma, *other.alternatives))
    return (
        Change.INFLECTED
        if is_one or other_lemma in map(fold, word.alternatives)
        else Change.REPLACED
    )


@dataclass(slots=True)
class _Seen:
    spellings: tuple[str, str]
    strong: int = 0
    weak: int = 0
    likelihoods: float = 0
    example: tuple[tuple[bool, int], str, tuple[Span, Span]] | None = None


@dataclass
class SubstitutionCounter:
    """Counts as entries do, so that a row's count equals the examples that it opens."""

    languages: Languages
    original: int
    _pairs: int = 0
    _changes: Counter[Change] = field(default_factory=Counter)
    _uses: Counter[str] = field(default_factory=Counter)
    _in_originals: Counter[str] = field(default_factory=Counter)
    _linked: Counter[Key] = field(default_factory=Counter)
    _seen: dict[Key, _Seen] = field(default_factory=dict)

    def add(self, pair_id: str, pair: Pair) -> None:
        view = PairView(pair, self.original, self.languages)
        fold = view.language.fold
        here, there = (
            [fold(t.lemma) for t in s.tokens if t.is_word] for s in (view.here, view.there)
        )
        self._pairs += 1
        self._uses.update(here + there)
        # By headword, and with links that are only inflections, as a search counts them.
        occurrences = view.occurrences()
        self._in_originals.update({each.headword for each in occurrences})
        self._linked.update(
            {(o.headword, fold(o.translation.text)) for o in occurrences if o.translation}
        )
        found: dict[Key, tuple[Token, Token, PairTranslation]] = {}
        for word, other, translation in _single_words(view):
            if _is_number(word) or _is_number(other):
                continue
            change = change_of(view.here, word, view.there, other, view.language)
            self._changes[change] += 1
            key = fold(word.lemma), fold(other.lemma)
            if change == Change.REPLACED and (key not in found or translation.is_strong):
                found[key] = word, other, translation
        awkwardness = abs(len(here) + len(there) - _READABLE_TOKENS)
        for key, (word, other, translation) in found.items():
            seen = self._seen.setdefault(key, _Seen((word.lemma, other.lemma)))
            seen.strong += translation.is_strong
            seen.weak += not translation.is_strong
            seen.likelihoods += likelihood(
                traits(word, other, translation.similarity, view.language)
            )
            spans = (word.start, word.end), (other.start, other.end)
            example = (not translation.is_strong, awkwardness), pair_id, spans
            seen.example = min(example, seen.example or example)

    def word_list(self, state: str) -> WordList:
        rows = [self._substitution(key, seen) for key, seen in self._seen.items()]
        rows.sort(key=lambda row: (-row.likelihood, row.key))
        identical, inflected, replaced = (self._changes[kind] for kind in Change)
        totals = Totals(self._changes.total(), identical, inflected, replaced, len(rows))
        return WordList(state, self._pairs, self._uses.total(), totals, rows)

    def _substitution(self, key: Key, seen: _Seen) -> Substitution:
        assert seen.example
        headword, replaced = (
            self.languages[self.original].headword(seen.spellings[0]),
            seen.strong + seen.weak,
        )
        count, word_count = self._linked[headword, key[1]], self._in_originals[headword]
        return Substitution(
            key,
            *seen.spellings,
            count,
            word_count,
            (self._uses[key[0]], self._uses[key[1]]),
            share_root(*key, self.languages[self.original]),
            round(seen.likelihoods / replaced + support(seen.strong, seen.weak, word_count), 3),
            *seen.example[1:],
        )


def _is_number(token: Token) -> bool:
    """Another figure is another fact, and no simpler word. Много and несколько are words."""
    return token.lemma[0].isdigit() or ("NUMR" in token.grammar and token.lemma not in _VAGUE)


def _single_words(view: PairView) -> Iterator[tuple[Token, Token, PairTranslation]]:
    """The words of the original that are linked to exactly one whole word."""
    by_span = {(token.start, token.end): token for token in view.there.tokens}
    translations = {each.token: each.translation for each in view.occurrences() if each.is_whole}
    for number, translation in translations.items():
        if translation and len(translation.spans) == 1 and translation.spans[0] in by_span:
            yield view.here.tokens[number], by_span[translation.spans[0]], translation
