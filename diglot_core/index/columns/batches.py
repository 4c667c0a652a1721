"""Turns a batch of pairs into a chunk of columns. Python loops only over what is irregular."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from zlib import crc32

import numpy as np

from diglot_core.index.columns.arrays import (
    NOTHING,
    Array,
    distinct,
    field_of,
    firsts,
    flags,
    narrowed,
    numbering,
    numbers,
    owners,
    ranges,
    tally,
)
from diglot_core.index.columns.chunks import (
    BEFORE_WHOLE,
    PROBABILITY_ONE,
    Chunk,
    split_id,
    stamp_of,
)
from diglot_core.index.columns.links import BatchLinks, CoreLinks, LinkReader, in_hundredths
from diglot_core.index.columns.tokens import BatchTokens, TokenReader, describe
from diglot_core.index.engines.base import STAMP_MASK
from diglot_core.index.grades import penalties
from diglot_core.index.pair_view import phrase_text
from diglot_core.index.sounds import SoundTerms
from diglot_core.languages import Languages
from diglot_core.languages.base import LONGEST, clip
from diglot_core.languages.chinese.typed_pinyin import has_pinyin
from diglot_core.model.pairs import SIDES, Pair, Span
from diglot_core.store.packed_rows import PackedRow
from diglot_core.system.memo import memoised

_Part = tuple[int, int, Span]
"""The numbers of a pair and of a token in it, and the span of a linked part of that token."""


class WordCache:
    """Remembers recent words from one batch to the next."""

    def __init__(self, languages: Languages, size: int) -> None:
        self.languages = languages
        self.describers = [memoised(partial(describe, each), size) for each in languages]
        self.sounds = [SoundTerms(each, size) if has_pinyin(each) else None for each in languages]


class PairBatch:
    def __init__(self, unpacked: Iterable[tuple[PackedRow, Pair]], cache: WordCache) -> None:
        rows, pairs = list[PackedRow](), list[Pair]()
        words_read, links_read = [TokenReader() for _ in SIDES], LinkReader()
        for row, pair in unpacked:  # each is read while it is still in the processor's cache
            rows.append(row)
            pairs.append(pair)
            links_read.read(pair)
            for side in SIDES:
                words_read[side].read(pair.sides[side])
        self.rows, self.pairs, self.languages = rows, pairs, cache.languages
        self.tokens = list(map(BatchTokens, words_read, cache.languages, cache.describers))
        links = BatchLinks(links_read, pairs, self.tokens)
        self.cores = [CoreLinks(links, side) for side in SIDES]
        heads, tails = np.array([split_id(row.id) for row in rows], np.int64).reshape(-1, 2).T
        is_paired, documents = field_of(pairs, "is_paired", bool), numbering("")
        confidence = field_of(pairs, "confidence", float)
        words = [own.count(own.is_word) for own in self.tokens]
        linked = [
            own.count(own.is_word & flags(len(own.pair), places))
            for own, places in zip(self.tokens, links.places, strict=True)
        ]
        self.arrays: dict[str, Array] = {
            "pair.head": heads,
            "pair.tail": tails,
            "pair.stamp": np.array([stamp_of(pair.sides) for pair in pairs], np.int64),
            "pair.hash": (np.array([crc32(row.pair) for row in rows], np.int64) ^ heads)
            & STAMP_MASK,
            "pair.document": numbers(documents, [row.document_id for row in rows]),
            "pair.is_repeat": field_of(rows, "is_repeat"),
            "pair.is_paired": is_paired,
            "pair.is_plain": np.ones(len(pairs), bool),
            "pair.position": field_of(rows, "position"),
            "pair.rank": penalties(np.array(words), np.array(linked), confidence) * is_paired,
        }
        self.strings: dict[str, list[str]] = {"document": list(documents)}
        """The tables, apart from those of types."""
        for side in SIDES:
            texts = numbering("")
            self._add_tokens(side)
            self._add_links(side, texts)
            self._add_readings(side, cache.sounds[side], self._add_parts(side, texts))
            self.strings[f"text{side}"] = list(texts)

    def chunk(self) -> Chunk:
        tables = {name: list(map(str.encode, strings)) for name, strings in self.strings.items()}
        tables |= {f"type{s}": [each.written for each in self.tokens[s].types] for s in SIDES}
        arrays = {name: narrowed(values.astype(np.int64)) for name, values in self.arrays.items()}
        return Chunk(arrays, tables)

    def _add(self, rows: str, pairs: Array, **columns: Array) -> None:
        """Takes rows in the order of their pairs."""
        self.arrays[f"pair.{rows}"] = np.bincount(pairs, minlength=len(self.pairs))
        self.arrays |= {f"{rows}.{field}": values for field, values in columns.items()}

    def _add_tokens(self, side: int) -> None:
        tokens, cores = self.tokens[side], self.cores[side]
        links = np.bincount(cores.here[cores.chosen], minlength=len(tokens.pair))
        opens, (is_spaced, is_plain) = tokens.sentence_starts(), tokens.spacing()
        self.arrays["pair.is_plain"] &= is_plain
        own = {"type": tokens.type, "opens": opens, "is_spaced": is_spaced, "links": links}
        self._add(f"token{side}", tokens.pair, **own)

    def _add_links(self, side: int, texts: dict[str, int]) -> None:
        cores, others = self.cores[side], self.tokens[1 - side]
        rows, there = cores.chosen, cores.there[cores.chosen]
        pairs, sizes = others.pair[there], tally(cores.here[rows])[1]
        targets, starts = there - others.first[pairs], firsts(sizes)
        text, is_phrase = np.zeros(len(sizes), np.int64), sizes > 1
        text[~is_phrase] = self._texts(side, rows[starts[~is_phrase]], texts)
        listed, phrases = targets.tolist(), starts[is_phrase]
        cited = (
            phrase_text(others.language, others.sides[pair], listed[start : start + size])
            for pair, start, size in np.array(
                [pairs[phrases], phrases, sizes[is_phrase]]
            ).T.tolist()
        )
        text[is_phrase] = [texts[each[:LONGEST] + BEFORE_WHOLE] for each in cited]
        self._add(
            f"link{side}",
            pairs,
            target=targets,
            probability=np.rint(cores.probability[rows] * PROBABILITY_ONE),
            similarity=in_hundredths(cores.similarity_in_phrase[rows]),
            mark=cores.mark[rows],
            claims=cores.claims[there],
            text=np.repeat(text, sizes),
            evidence=cores.evidence_of_tokens(),
        )

    def _texts(self, side: int, rows: Array, texts: dict[str, int]) -> Array:
        """The numbers of the translations that these core links give, each by itself."""
        cores, others = self.cores[side], self.tokens[1 - side]
        types, is_cut = others.type[cores.there[rows]], cores.part[rows] > 0
        of_type, used = np.zeros(len(others.types), np.int64), distinct(types[~is_cut]).tolist()
        of_type[used] = [texts[others.types[n].lemma[:LONGEST] + BEFORE_WHOLE] for n in used]
        found: Array = of_type[types]
        cut = self._parts(side, rows[is_cut], 1 - side)
        wholes = (others.types[each].lemma for each in types[is_cut].tolist())
        found[is_cut] = [
            texts[clip(lemma) + BEFORE_WHOLE + clip(whole)]
            for lemma, whole in zip(self._lemmas(1 - side, cut), wholes, strict=True)
        ]
        return found

    def _parts(self, side: int, rows: Array, end: int) -> list[_Part]:
        """The parts at one end of these core links, which all have one."""
        cores = self.cores[side]
        places, spans = (cores.here, cores.own_part) if end == side else (cores.there, cores.part)
        both = zip(self.tokens[end].located(places[rows]), spans[rows].tolist(), strict=True)
        return [(*place, divmod(span, 1 << 32)) for place, span in both]

    def _lemmas(self, side: int, parts: Sequence[_Part]) -> list[str]:
        lemma_of, sides = self.languages[side].lemma_of_part, self.tokens[side].sides
        return [lemma_of(sides[pair], sides[pair].tokens[n], span) for pair, n, span in parts]

    def _add_parts(self, side: int, texts: dict[str, int]) -> list[_Part]:
        cores, tokens, headwords = self.cores[side], self.tokens[side], numbering("")
        rows = np.flatnonzero((cores.own_part > 0) & tokens.is_word[cores.here])
        parts, pairs = self._parts(side, rows, side), tokens.pair[cores.here[rows]]
        starts = np.array([tokens.sides[pair].tokens[n].start for pair, n, _ in parts], np.int64)
        folded = map(tokens.language.fold, self._lemmas(side, parts))
        self._add(
            f"part{side}",
            pairs,
            token=cores.here[rows] - tokens.first[pairs],
            begin=(cores.own_part[rows] >> 32) - starts,
            end=(cores.own_part[rows] & 0xFFFFFFFF) - starts,
            headword=numbers(headwords, map(clip, folded)),
            text=self._texts(side, rows, texts),
            evidence=cores.evidence_alone(rows),
        )
        self.strings[f"inside{side}"] = list(headwords)
        return parts

    def _add_readings(self, side: int, sounds: SoundTerms | None, parts: Sequence[_Part]) -> None:
        terms, uses = numbering(""), NOTHING
        if sounds:
            pairs, groups, of_use = self._sound_groups(side, sounds, parts)
            sizes = np.fromiter(map(len, groups), np.int64)
            members = ranges(firsts(sizes)[of_use], sizes[of_use])
            pairs = pairs[owners(sizes[of_use])]
            uses = distinct(pairs << 32 | numbers(terms, chain.from_iterable(groups))[members])
            uses = uses[self.arrays["pair.is_paired"][uses >> 32]]
        self._add(f"reading{side}", uses >> 32, term=uses & 0xFFFFFFFF)
        self.strings[f"sound{side}"] = list(terms)

    def _sound_groups(
        self, side: int, sounds: SoundTerms, parts: Sequence[_Part]
    ) -> tuple[Array, list[Sequence[str]], Array]:
        """Each use's pair, groups of terms, and each use's group. A use is of a word or a part."""
        tokens, pairs = self.tokens[side], self.pairs
        fixed = [sounds.of_word(each.lemma) if each.size else () for each in tokens.types]
        varies = np.array([each is None for each in fixed])[tokens.type]
        located = tokens.located(np.flatnonzero(varies))
        said = {place: sounds.syllables(pairs[place[0]], side, place[1]) for place in located}
        groups = [each or () for each in fixed]
        groups += [sounds.of(tokens.sides[p].tokens[n].lemma, said[p, n]) for p, n in located]
        groups += [
            sounds.of_part(tokens.sides[p], n, span, said.get((p, n))) for p, n, span in parts
        ]
        of_parts = np.array([pair for pair, _, _ in parts], np.int64)
        return (
            np.concatenate([tokens.pair[~varies], tokens.pair[varies], of_parts]),
            groups,
            np.concatenate([tokens.type[~varies], np.arange(len(fixed), len(groups))]),
        )
