"""Turns stored pairs into index documents and columns. No model is needed."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from msgspec import Raw, Struct, json

from diglot_core.index import fields
from diglot_core.index.columns.chunks import Chunk, ChunkBuilder
from diglot_core.index.combinations import compound_terms, government_terms, phrase_terms
from diglot_core.index.engines.base import GRADE_SHIFT, RANK, IndexDocument
from diglot_core.index.fields import TranslationTerm
from diglot_core.index.pair_view import (
    Occurrence,
    PairTranslation,
    PairView,
)
from diglot_core.index.sounds import sound_terms
from diglot_core.languages import Language, Languages
from diglot_core.languages.base import LONGEST, clip
from diglot_core.levels import Levels
from diglot_core.model.pairs import DOUBTFUL_PAIR, SIDES, Pair, Token
from diglot_core.store.packed_rows import PackedRow
from diglot_core.store.packing import unpack
from diglot_core.system.memo import memoised

_encode = json.Encoder().encode
_OF_CHARACTER = fields.ARROW + fields.inside("")
_READABLE_WORDS = 5, 18
_DOUBTFUL = 64
DOUBTFUL_RANK = _DOUBTFUL << GRADE_SHIFT
"""Pairs that may be wrongly paired rank from here on."""

Terms = dict[str, Collection[str] | Raw]


class BuiltBatch(NamedTuple):
    documents: list[IndexDocument]
    chunk: Chunk


class _WordTerms(Struct, eq=False, gc=False):
    """The terms of a token that do not depend on its sentence. Bytes are encoded JSON."""

    headword: str = ""
    words: bytes = b""
    forms: bytes = b""
    endings: bytes = b""
    sound: bytes | None = b""
    """None if it depends on the neighbours."""
    compounds: bytes = b""


class IndexDocumentBuilder:
    """Builds index documents, with a cache of recent words' terms."""

    def __init__(self, languages: Languages, levels: Levels, cache_size: int) -> None:
        self._languages, self._levels = languages, levels
        self._word = [memoised(partial(_word, each), cache_size) for each in languages]
        self._sound = [memoised(partial(_sound, each), cache_size) for each in languages]

    def build(self, batch: Iterable[PackedRow]) -> BuiltBatch:
        """Skips hidden pairs."""
        chunk = ChunkBuilder()
        documents = [
            (self._document if pair.is_paired else self._unpaired)(packed, pair, chunk)
            for packed in batch
            if not (pair := unpack(packed.pair)).is_hidden
        ]
        return BuiltBatch(documents, chunk.finish())

    def _unpaired(self, packed: PackedRow, pair: Pair, chunk: ChunkBuilder) -> IndexDocument:
        """Only the columns have its words, so the dictionary never finds it."""
        terms: Terms = {fields.DOCUMENT: (packed.document_id,), fields.MARKS: (fields.UNPAIRED,)}
        grades = dict.fromkeys(fields.SCHEMA.ranks, 0)
        chunk.add_pair(pair, packed.id, packed.document_id, packed.is_repeat, grades.values())
        for side in SIDES:
            chunk.add_side(PairView(pair, side, self._languages))
        return IndexDocument.of(packed.id, crc32(packed.pair), grades, terms)

    def _document(self, packed: PackedRow, pair: Pair, chunk: ChunkBuilder) -> IndexDocument:
        pair_id, document_id, content, is_repeat = packed
        marks = [fields.REPEAT] if is_repeat else []
        terms: Terms = {fields.DOCUMENT: (document_id,), fields.MARKS: marks}
        words = [[n for n, t in enumerate(side.tokens) if t.pos != "PUNCT"] for side in pair.sides]
        grades = {RANK: (penalty := _penalty(pair, words))}
        for name, sentence, language in zip(fields.EASE, pair.sides, self._languages, strict=True):
            grades[name] = _ease(self._levels.difficulty(sentence, language) or 0, penalty)
        chunk.add_pair(pair, pair_id, document_id, is_repeat, grades.values())
        for side in SIDES:
            view = PairView(pair, side, self._languages)
            translations, parts = view.translations(), view.parts()
            keys = view.language.keys(view.here)
            terms |= self._words(view, translations, parts) | _text(view, keys)
            marks.append(fields.length(side, sum([len(keys[number]) for number in words[side]])))
            chunk.add_side(view, translations, parts, _readings(terms[fields.SOUNDS[side]]))
        return IndexDocument.of(pair_id, crc32(content), grades, terms)

    def _words(
        self,
        view: PairView,
        of_tokens: Iterable[tuple[int, PairTranslation]],
        parts: Sequence[Occurrence],
    ) -> Terms:
        side, text, word = view.side, view.here.text, self._word[view.side]
        known = [
            word((text[t.start : t.end], t.lemma, t.pos, t.grammar, t.alternatives))
            for t in view.here.tokens
        ]
        translations = [(h, found) for n, found in of_tokens if (h := known[n].headword)]
        translations += [(part.headword, part.translation) for part in parts if part.translation]
        terms = translation_terms(translations, view.other_language)
        marked = [fields.TRANSLATED + term.headword for term in terms]
        marked += [fields.inside(part.headword) for part in parts]
        distinct, sounds = set(known), self._sounds(view, known, parts)
        phrases = [_items(phrase_terms(view))] if view.language.spaced else []
        return {
            fields.PHRASES[side]: _list(phrases or [w.compounds for w in distinct]),
            fields.GOVERNMENT[side]: government_terms(view),
            fields.WORDS[side]: _list([_items(marked), *[w.words for w in distinct]]),
            fields.FORMS[side]: _list([w.forms for w in distinct]),
            fields.ENDINGS[side]: _list([w.endings for w in distinct]),
            fields.SOUNDS[side]: _list([*sounds, *[w.sound for w in distinct]]),
            fields.TRANSLATIONS[side]: [*map(TranslationTerm.__str__, terms)],
        }

    def _sounds(
        self, view: PairView, known: Sequence[_WordTerms], parts: Sequence[Occurrence]
    ) -> list[bytes]:
        """The pinyin terms that depend on context, so that 长 is found as cháng or zhǎng."""
        language, here, tokens = view.language, view.here, view.here.tokens
        sound, partners = self._sound[view.side], partial(view.pair.partners, view.side)
        said = {
            number: language.syllables(tokens, number, partners(number))
            for number, word in enumerate(known)
            if word.sound is None
        }
        sounds = [sound((tokens[number].lemma, read)) for number, read in said.items()]
        for _, (start, end), number, _, _ in parts:
            token, syllables = (
                tokens[number],
                said.get(number) or language.syllables(tokens, number),
            )
            places = zip(language.places(here, token), syllables, strict=False)
            read = tuple([syllable for (at, _), syllable in places if start <= at < end])
            sounds.append(sound((language.lemma_of_part(here, token, (start, end)), read)))
        return sounds


def translation_terms(
    translations: Iterable[tuple[str, PairTranslation]], target: Language
) -> list[TranslationTerm]:
    """One pair's terms: the best evidence for each headword and translation."""
    best: dict[tuple[str, str], TranslationTerm] = {}
    fold = target.fold
    for headword, found in translations:
        headword, text = headword[:LONGEST], found.text[:LONGEST]
        similarity, whole = round(100 * found.similarity), found.whole[:LONGEST]
        term = TranslationTerm(headword, text, found.is_strong, similarity, found.clues, whole)
        rival = best.setdefault(key := (headword, fold(text)), term)
        if rival is not term and _evidence(term) > _evidence(rival):
            best[key] = term
    return list(best.values())


def _word(language: Language, read_as: tuple[str, str, str, str, tuple[str, ...]]) -> _WordTerms:
    form, lemma, pos, grammar, alternatives = read_as
    token = Token(0, len(form), lemma, pos, grammar, alternatives)
    if not token.is_word:
        return _WordTerms()
    keys = dict.fromkeys((language.fold(lemma), language.fold(form)) if language.spaced else ())
    endings = [fields.ending(key) for key in keys if len(key) >= fields.SHORTEST_CORRECTED - 1]
    headword = clip(language.headword(lemma))
    described = fields.ARROW.join((clip(language.spelling(form)), clip(lemma), pos))
    forms = [fields.prefix(headword) + described]
    read = lemma, language.syllables([token], 0)
    sound = None if language.sounds_vary(lemma) else _sound(language, read)
    compounds = _items(compound_terms(form, token, language))
    return _WordTerms(
        headword, _items([headword]), _items(forms), _items(endings), sound, compounds
    )


def _sound(language: Language, read_as: tuple[str, Sequence[str]]) -> bytes:
    lemma, syllables = read_as
    return _items(sound_terms(lemma, language.fold(lemma), syllables))


def _items(terms: Sequence[str]) -> bytes:
    return _encode(terms)[1:-1]


def _list(items: Iterable[bytes | None]) -> Raw:
    """Joins encoded terms into a JSON list. Duplicates are harmless, as engines count pairs."""
    return Raw(b"[%b]" % b",".join(filter(None, items)))


def _text(view: PairView, keys: Sequence[Sequence[str]]) -> Terms:
    if view.language.spaced:
        keys = [own or (fields.GAP,) for own in keys]
    terms: Terms = {fields.TEXT[view.side]: fields.units_text([*chain.from_iterable(keys)])}
    if not view.language.spaced:
        cores, gap = view.cores, (fields.GAP,)
        linked = [own if number in cores else gap * len(own) for number, own in enumerate(keys)]
        terms[fields.LINKED_TEXT[view.side]] = fields.units_text([*chain.from_iterable(linked)])
    return terms


def _evidence(term: TranslationTerm) -> tuple[bool, int]:
    return term.is_strong, term.similarity


def _readings(sounds: Collection[str] | Raw) -> set[str]:
    """Those of a side's sound terms that say how a character is read."""
    assert isinstance(sounds, Raw)
    return {term for term in json.decode(sounds) if _OF_CHARACTER in term}


def _ease(difficulty: int, penalty: int) -> int:
    """The grade for easy-first order: doubtful pairs last, then by difficulty, then by penalty."""
    return (penalty & _DOUBTFUL) + 8 * difficulty + min(penalty % _DOUBTFUL, 7)


def _penalty(pair: Pair, words: Sequence[Sequence[int]]) -> int:
    """How poor an example a pair makes, from 0 to 127. Takes the numbers of each side's words."""
    linked = {link.left for link in pair.links}, {link.right for link in pair.links}
    coverage = min(len(linked[s].intersection(words[s])) / max(len(words[s]), 1) for s in SIDES)
    length = max(sum(map(len, words)) / 2, 1)
    shortest, longest = _READABLE_WORDS
    awkwardness = max(0.0, math.log2(shortest / length), math.log2(length / longest))
    penalty = 2 * awkwardness + 6 * max(0.0, 0.8 - coverage) + 4 * (1 - pair.confidence)
    return min(round(penalty), _DOUBTFUL - 1) + (
        _DOUBTFUL if pair.confidence < DOUBTFUL_PAIR else 0
    )
