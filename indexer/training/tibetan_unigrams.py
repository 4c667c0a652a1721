"""Segments raw Tibetan with word lists, to label the segmenter's training examples."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from diglot_core.languages.tibetan.grammar import (
    DEMONSTRATIVES,
    GRAMMAR_WORDS,
    LIGHT_VERBS,
    NOMINALISERS,
    PARTS_OF_SPEECH,
    PRONOUNS,
    fits_after,
    word_set,
)
from diglot_core.languages.tibetan.script import TSHEG, without_particle
from diglot_core.languages.tibetan.segmenter import LONGEST_WORD

Syllables = tuple[str, ...]

_HELPING_VERBS = word_set("བྱེད བྱས མེད མིན དགོས ཐུབ བྱུང ཟེར")
_FREE = GRAMMAR_WORDS | _HELPING_VERBS | DEMONSTRATIVES | PRONOUNS | {"ཡང", "མི", "ནང", "ཐོག", "རྒྱུ"}
"""Free morphemes: never part of an unlisted word."""
_ALSO_STEMS = NOMINALISERS | {"ལས", "དག", "ཚོ"}
"""Grammar words that other words may end with."""
_ALSO_ONSETS = _ALSO_STEMS | {"ན", "ལ", "རུ", "ཡི", "སུ", "ནམ", "དམ", "ཤིང", "ཞིང", "བཞིན"}
_AFTER_VERBS = word_set("རྒྱུ དགོས ཐུབ")
_FIXED = word_set("""
    འོན་ཀྱང དཔེར་ན ཤིན་ཏུ མཉམ་དུ རྒྱུན་དུ རྟག་ཏུ ཡང་ན གལ་ཏེ སླར་ཡང ལྷན་དུ མྱུར་དུ ཆེད་དུ ཀུན་ཏུ རབ་ཏུ ཡོངས་སུ
    ཆབས་ཅིག ལྷན་ཅིག སྐད་ཅིག དང་པོ དང་ཐོག དང་ལེན དུ་མ དུ་བ ནམ་ཡང གཏན་ནས ལ་ལ
    ས་ཞིང ཡོད་ཚད ཡིན་ནའང རང་བཞིན དེ་བཞིན སྔར་བཞིན ཁ་པར
""")
"""Words that begin or end like a particle."""
_FORMS = word_set("ངས ཁོས ཁོར མོས མིས མིར དེས དེར འདིས འདིར ཚོས པས བས ལོར རྒྱུར")
"""Listed as words, but far more often a shorter one with a particle."""
_PRIOR_WORDS = 20_000
_UNLISTED_BY_LENGTH = {1: 0.01, 2: 0.03, 3: 0.004}
_PARTICLE_ODDS = {"": 1.0, "འི": 0.5, "ས": 0.08, "ར": 0.08, "འོ": 0.002}
_ROUNDS = 4


class UnigramSegment(NamedTuple):
    written: Syllables
    lemma: Syllables
    particle: str


class UnigramModel:
    """A unigram model of words: counts from the text, with the lists as a prior."""

    def __init__(self, listed: Mapping[Syllables, float]) -> None:
        words = {word: weight for word, weight in listed.items() if _is_word(word, listed)}
        closed = sorted({*_FIXED, *_FREE, *PARTS_OF_SPEECH})
        words |= {tuple(word.split(TSHEG)): max(listed.values()) for word in closed}
        total = sum(words.values())
        self.prior = {word: weight / total for word, weight in words.items()}
        self._counts: Counter[Syllables] = Counter()
        self._total = 0
        self._syllables = Counter(syllable for word in words for syllable in word)
        self._syllable_total = self._syllables.total()

    def segment(self, runs: Sequence[Syllables]) -> list[list[UnigramSegment]]:
        """Segments each run with the counts of all the others, for several rounds."""
        cut: list[list[UnigramSegment]] = [[] for _ in runs]
        for _ in range(_ROUNDS):
            for number, run in enumerate(runs):
                self._count(cut[number], -1)
                cut[number] = self._best(run)
                self._count(cut[number], 1)
        return [list(self.rejoined(words)) for words in cut]

    def rejoined(self, words: Iterable[UnigramSegment]) -> Iterator[UnigramSegment]:
        """Joins two syllables that make a listed word, and a nominaliser to its word."""
        held: UnigramSegment | None = None
        for word in words:
            if held and self._belong_together(held, word):
                held = UnigramSegment(
                    held.written + word.written, held.lemma + word.lemma, word.particle
                )
                continue
            yield from [held] if held else []
            held = word
        yield from [held] if held else []

    def _belong_together(self, first: UnigramSegment, second: UnigramSegment) -> bool:
        both = first.lemma + second.lemma
        if first.particle or len(both) > LONGEST_WORD or first.lemma[-1] in _FREE:
            return False
        is_listed = len(both) == 2 and both in self.prior and both[1] not in _FREE
        return is_listed or TSHEG.join(second.lemma) in NOMINALISERS

    def _count(self, words: Iterable[UnigramSegment], step: int) -> None:
        for word in words:
            self._counts[word.lemma] += step
            self._total += step

    def _best(self, run: Syllables) -> list[UnigramSegment]:
        paths: list[tuple[float, list[UnigramSegment]]] = [(0.0, [])]
        for end in range(1, len(run) + 1):
            steps = (
                (paths[start][0] + math.log(chance), start, word)
                for start in range(max(0, end - LONGEST_WORD), end)
                for word in _readings(run[start:end])
                if (chance := self._chance(word))
            )
            score, start, word = max(steps)
            paths.append((score, [*paths[start][1], word]))
        return paths[-1][1]

    def _chance(self, word: UnigramSegment) -> float:
        lemma = word.lemma
        written = TSHEG.join(word.written)
        if written in (GRAMMAR_WORDS if word.particle else _FORMS):
            return 0.0
        prior = self.prior.get(lemma, 0.0)
        if len(lemma) == 1 or all(map(_can_be_bound, lemma)):
            shares = ((self._syllables[each] + 0.5) / self._syllable_total for each in lemma)
            prior += _UNLISTED_BY_LENGTH.get(len(lemma), 0.0) * math.prod(shares)
        # Discount an unlisted word by one, or every pair of syllables would become a word.
        count = self._counts[lemma] - (lemma not in self.prior and self._counts[lemma] > 0)
        odds = _PARTICLE_ODDS.get(word.particle, 0.05)
        return odds * (count + _PRIOR_WORDS * prior) / (self._total + _PRIOR_WORDS)


def _can_be_bound(syllable: str) -> bool:
    stem, particle = without_particle(syllable)
    return syllable not in _FREE and particle != "འི" and stem not in NOMINALISERS


def _readings(written: Syllables) -> Iterator[UnigramSegment]:
    yield UnigramSegment(written, written, "")
    stem, particle = without_particle(written[-1])
    if particle:
        yield UnigramSegment(written, (*written[:-1], stem), particle)


def _is_word(word: Syllables, listed: Mapping[Syllables, float]) -> bool:
    """Whether a listed item is a word, and not a phrase or a form with a particle."""
    stem, particle = without_particle(word[-1])
    lemma = (*word[:-1], stem)
    if len(word) == 1:
        return word[0] not in _FORMS and not (particle == "འི" and lemma in listed)
    is_sure = len(particle) > 1 or stem in NOMINALISERS
    is_form = particle and listed.get(lemma, 0) > (0 if is_sure else listed[word])
    return not is_form and not _is_phrase(word, listed)


def _is_phrase(word: Syllables, listed: Mapping[Syllables, float]) -> bool:
    *inner, last = (now if fits_after(now, before) else "" for before, now in pairwise(word))
    stems = (stem for stem, particle in map(without_particle, word[:-1]) if particle)
    return (
        word[0] in GRAMMAR_WORDS - _ALSO_ONSETS
        or last in GRAMMAR_WORDS - _ALSO_STEMS | _AFTER_VERBS
        or (word[0] == "ལ" and word[1:] in listed and len(word) > 2)
        or not (GRAMMAR_WORDS - NOMINALISERS).isdisjoint(inner)
        or not _HELPING_VERBS.isdisjoint(word[2:])
        or (word[0] in LIGHT_VERBS - {"བྱ"} and word[1] in _FREE - NOMINALISERS)
        or (len(word) > 2 and not NOMINALISERS.isdisjoint(stems))
        or any(s.endswith("འི") and s[:-2] in _FREE for s in word[:-1])
        or (len(word) == LONGEST_WORD and word[:2] in listed and word[2:] in listed)
        or len(word) > LONGEST_WORD
    )
