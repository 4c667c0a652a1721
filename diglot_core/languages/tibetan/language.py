"""Tibetan: words of one to four syllables, searchable syllable by syllable."""

from collections.abc import Iterator, Sequence

import regex

from diglot_core.languages.base import Analysis, Rest, WordPart
from diglot_core.languages.tibetan.grammar import (
    NEGATIONS,
    NOMINALISERS,
    PARTICLE_TAGS,
    PLURALS,
    part_of_speech,
)
from diglot_core.languages.tibetan.script import (
    LETTER,
    RUN,
    SHADS,
    SYLLABLE,
    TSHEG,
    TSHEGS,
    normalise,
    syllable_key,
    with_particle,
    without_particle,
)
from diglot_core.languages.tibetan.segmenter import LONGEST_WORD, segment
from diglot_core.languages.tibetan.sentence_ends import split_tibetan
from diglot_core.languages.unspaced import Unspaced
from diglot_core.model.pairs import Side, Span, Token

_BETWEEN_SYLLABLES = regex.compile(rf"(?<=\p{{Tibetan}})[{TSHEG}\s]+(?=\p{{Tibetan}})")
_CONTENT = "X", "NUM", "PRON"
_LONGEST_PHRASE = 6
"""In syllables."""


class Tibetan(Unspaced):
    """A token leaves out its final tsheg, and a lemma also the particle of its last syllable."""

    joiners = TSHEGS  # text that came tokenised may have one as a token
    script = LETTER
    false_likeness = 0.035

    def split(self, paragraph: str) -> list[Span]:
        return split_tibetan(paragraph)

    def analyse(self, text: str) -> Side:
        return self._analyse_runs(text, RUN, self._word_tokens)

    def headwords(self, query: Side, token: Token) -> dict[str, float]:
        """The lemma and the form itself, since a final ས or ར may not be a particle."""
        return {self.fold(query.form(token)): 0.0} | {self.fold(token.lemma): 1.0}

    def plain(self, form: str) -> str:
        return normalise(form)

    def words(self, side: Side) -> list[str]:
        """The encoder's input, with tshegs, since it was trained on running text."""
        return [
            self.plain(side.form(token)) + TSHEG * side.text.startswith(tuple(TSHEGS), token.end)
            for token in side.tokens
        ]

    def unit_choices(self, query: Side) -> list[set[str]]:
        """Lets the last of several syllables also match with or without the particles ས and ར."""
        units = self.units(query)
        choices = [{unit.key} for unit in units]
        if len(units) > 1 and units[-1].end == (last := query.tokens[units[-1].token]).end:
            stem = syllable_key(last.lemma.rpartition(TSHEG)[2])
            choices[-1].update(filter(None, (stem, *(with_particle(stem, p) for p in "སར"))))
        return choices

    def cite(self, side: Side, tokens: Sequence[Token]) -> str:
        inner = (self.plain(side.form(token)) for token in tokens[:-1])
        return _BETWEEN_SYLLABLES.sub(TSHEG, " ".join((*inner, tokens[-1].lemma)))

    def can_be_phrase(self, tokens: Sequence[Token]) -> bool:
        first, last = tokens[0], tokens[-1]
        return (
            all(token.is_word for token in tokens)
            and first.pos in _CONTENT
            and (last.pos in _CONTENT or (last.pos == "AUX" and tokens[-2].lemma in NEGATIONS))
            and first.lemma != last.lemma
            and _length(tokens) <= _LONGEST_PHRASE
        )

    def can_be_word(self, tokens: Sequence[Token]) -> bool:
        """Whether these may be the loose syllables of a word that the segmenter does not know."""
        return (
            all(LETTER.match(token.lemma) for token in tokens)
            and any(TSHEG not in token.lemma for token in tokens)
            and not any(token.grammar for token in tokens[:-1])
            and _length(tokens) <= LONGEST_WORD
        )

    def parts(self, side: Side, token: Token) -> list[WordPart]:
        """A verb less its nominaliser, or a noun less its plural: བཤད in བཤད་པ."""
        stem, _, ending = token.lemma.rpartition(TSHEG)
        # After a longer stem, པ mostly names a person.
        is_grammar = ending in PLURALS or (ending in NOMINALISERS and TSHEG not in stem)
        if not stem or not is_grammar or token.pos != "X":
            return []
        rest = Rest.GRAMMAR if ending in PLURALS else Rest.VERB_ENDING
        return [WordPart((token.start, _syllables(side, token)[-2].end()), stem, rest)]

    def lemma_of_part(self, side: Side, token: Token, part: Span) -> str:
        syllables = zip(token.lemma.split(TSHEG), _syllables(side, token), strict=False)
        touched = [s for s, at in syllables if at.start() < part[1] and part[0] < at.end()]
        return TSHEG.join(touched) or super().lemma_of_part(side, token, part)

    def _keyed_words(self, side: Side) -> list[str]:
        return [side.text[token.start : token.end] for token in side.tokens]

    def _word_keys(self, word: str) -> tuple[str, ...]:
        syllables = tuple(syllable_key(found[0]) for found in SYLLABLE.finditer(word))
        return syllables or (self.fold(word),)

    def _places(self, side: Side, token: Token) -> Sequence[Span]:
        return [found.span() for found in _syllables(side, token)]

    def _fold(self, text: str) -> str:
        return self._spelling(text).casefold()

    def _spelling(self, form: str) -> str:
        spelled = _BETWEEN_SYLLABLES.sub(TSHEG, self.plain(form).lower())
        return spelled.strip(f"{TSHEG}{SHADS} ") or spelled

    def _word_tokens(self, run: regex.Match[str]) -> Iterator[Token]:
        found = list(SYLLABLE.finditer(run.string, *run.span()))
        syllables = [self.spelling(each[0]) for each in found]
        for numbers, lemma, particle in segment(syllables):
            first, last = numbers[0], numbers[-1]
            before = syllables[first - 1] if first else ""
            if not before and syllables[0] == "པར" and not last:
                lemma, particle = "པར", ""  # a picture, as it follows no verb
            pos = part_of_speech(lemma, before, is_last=numbers.stop == len(found))
            yield Token(found[first].start(), found[last].end(), lemma, pos, _tag(particle))

    def _word_readings(self, word: str) -> tuple[Analysis, ...]:
        if not LETTER.match(word):
            return (Analysis(word, "X"),)
        *head, last = self.spelling(word).split(TSHEG)
        stem = syllable_key(last)
        particle = without_particle(last)[1] if stem != last else ""
        lemma = TSHEG.join((*head, stem))
        return (Analysis(lemma, part_of_speech(lemma), _tag(particle)),)


def _tag(particle: str) -> str:
    return PARTICLE_TAGS.get(particle[:2], "")


def _length(tokens: Sequence[Token]) -> int:
    return sum(token.lemma.count(TSHEG) + 1 for token in tokens)


def _syllables(side: Side, token: Token) -> list[regex.Match[str]]:
    return list(SYLLABLE.finditer(side.text, token.start, token.end))
