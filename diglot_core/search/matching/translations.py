"""Reads the translations of many matches off the columns, as PairView.translate does for one."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from diglot_core.dictionary.curated import CuratedEntries
from diglot_core.index.columns.arrays import (
    Array,
    changes,
    distinct,
    firsts,
    flags,
    owners,
    ranges,
    sequence_hashes,
    tally,
)
from diglot_core.index.columns.chunks import (
    BEFORE_WHOLE,
    CLUES,
    PROBABILITY_ONE,
    SIMILARITY_SHIFT,
    SIMILARITY_ZERO,
    STRONG,
    LinkMark,
    TokenKind,
    token_type,
)
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.index.pair_view import STRONG_PROBABILITY, VOUCHED, Clue
from diglot_core.languages import Language
from diglot_core.languages.base import clip
from diglot_core.model.pairs import Side, Token
from diglot_core.search.matching.finders import Scan
from diglot_core.search.matching.places import MatchArrays, Origin
from diglot_core.store.edits.entries import key_of, topic_of
from diglot_core.system.memo import lazy_property

_CHECK_EVERY = 500


class MatchTranslations:
    """The translation that is shown for each match, after editors' verdicts."""

    def __init__(self, scan: Scan, side: int, matches: MatchArrays) -> None:
        self._scan, self._columns, self._side, self._matches = scan, scan.columns, side, matches
        self._target = scan.columns.languages[1 - side]
        self.texts: list[tuple[str, str]] = [("", "")]
        """Each with the longer word that it was cut from, if any."""
        self.text = np.zeros(len(matches), np.int64)
        """For each match, the number of its text. 0 if it has none, or `is_named` is false."""
        self.is_wrong = np.zeros(len(matches), bool)
        """Its link is stray or marked wrong. It then keeps its text, but no evidence."""
        self.is_named = False
        self.ruled: set[tuple[str, str]] = set()
        """The headwords and translations that have verdicts."""
        self.keys = [""]
        """The folded texts."""
        self.key_of_text: Array = np.zeros(1, np.int64)
        self.key: Array = self.text
        """For each match, the number of its key."""
        self.evidence, self._written, self._several = self._of_first_links()

    @property
    def is_linked(self) -> Array:
        return self.evidence > 0

    @property
    def is_counted(self) -> Array:
        """Whether its translation is its own, and so counts in the list."""
        counted: Array = self.is_linked & (self._matches.origin != Origin.INSIDE)
        return counted

    def hashes(self) -> Array:
        """One for each different translation. That is much less work than `name`."""
        ids, _, phrases = self._different
        return np.concatenate(
            [self._columns.table(f"text{self._side}").hashes[ids], phrases.hashes]
        )

    def name(self) -> None:
        """Fills in the texts and the keys."""
        (ids, which, phrases), table = self._different, self._columns.table(f"text{self._side}")
        self.text[self.is_linked & ~self._several] = len(self.texts) + which
        self.texts += [each.rpartition(BEFORE_WHOLE)[::2] for each in table.strings(ids)]
        self.text[self._several] = len(self.texts) + phrases.which
        self.texts += [(clip(text), "") for text in phrases.texts()]
        self._fold()
        self.is_named = True
        del self._different, self._written

    def where(self, test: Callable[[str], bool]) -> Array:
        """Whether each match's folded translation passes."""
        return np.array([bool(key) and test(key) for key in self.keys]).take(self.key)

    def reject(self, chosen: Array) -> None:
        self.is_wrong |= chosen
        self.evidence[chosen] = 0

    def apply_verdicts(self, curated: CuratedEntries, asked: str) -> None:
        """Applies those of the phrase asked for or, if it has none, of the words found."""
        own, topics = topic_of(curated.language, ""), curated.curations.by_topic
        ruled = {key for topic in topics if topic.startswith(own) for key in topics[topic].rulings}
        rows = np.flatnonzero(self.where(ruled.__contains__) & self.is_counted)
        if not len(rows):
            return
        headwords, which = self._headwords(self._matches[rows], asked, curated)
        uses, use = np.unique(which << 32 | self.text[rows], return_inverse=True)
        filed = []
        for number, text in (divmod(each, 1 << 32) for each in uses.tolist()):
            into = curated.filed(headwords[number], self.texts[text][0])
            if into and into != self.texts[text][0]:
                text = len(self.texts)
                self.texts.append((into, ""))
            self.ruled.add((headwords[number], key_of(self._target, into or "")))
            filed.append(text if into else 0)
        texts = np.array(filed)[use]
        self.text[rows[texts > 0]] = texts[texts > 0]
        self.reject(flags(len(self.text), rows[texts == 0]))
        self._fold()

    def _headwords(
        self, found: MatchArrays, asked: str, curated: CuratedEntries
    ) -> tuple[list[str], Array]:
        columns, side, names = self._columns, self._side, [asked]
        which = np.zeros(len(found), np.int64)
        is_part = found.origin == Origin.PART
        ids, same = np.unique(columns[f"part{side}.headword"][found.part[is_part]], False, True)
        which[is_part] = len(names) + same
        names += columns.table(f"inside{side}").strings(ids)
        is_cited = found.origin == Origin.HEADWORD
        if not curated.of(asked).rulings:
            is_cited |= found.is_whole
        places, sizes = found[is_cited].tokens()
        phrases = _Phrases(self._scan, side, places, sizes, np.zeros(len(places), bool))
        which[is_cited] = len(names) + phrases.which
        return names + phrases.texts(), which

    def _fold(self) -> None:
        numbers: dict[str, int] = {}
        keys = [numbers.setdefault(self._target.fold(clip(t)), len(numbers)) for t, _ in self.texts]
        self.keys, self.key_of_text = list(numbers), np.array(keys)
        self.key = self.key_of_text[self.text]

    def _of_first_links(self) -> tuple[Array, Array, Array]:
        """Each match's evidence, its first linked token's text, and whether it has several."""
        columns, matches, tokens = self._columns, self._matches, f"token{self._side}"
        first, size = matches.start, len(matches)
        evidence = columns[f"{tokens}.evidence"][first]
        several = np.zeros(size, bool)
        if len(long := np.flatnonzero(matches.stop - first > 1)):
            places, sizes = matches[long].tokens()
            self._scan.budget.check(len(places) // 4)
            owner, kinds = long[owners(sizes)], columns[f"{tokens}.kind"][places]
            linked = columns[f"{tokens}.evidence"][places] > 0
            first[owner[linked][::-1]] = places[linked][::-1]
            evidence = columns[f"{tokens}.evidence"][first]
            several = np.bincount(owner[linked], minlength=size) > 1
            evidence[several] = self._joint_evidence(matches[several], evidence[several])
            # A translation is weak unless every content word is linked.
            is_content = kinds == TokenKind.CONTENT
            matters = (
                is_content | (kinds == TokenKind.FUNCTION) & ~flags(size, owner[is_content])[owner]
            )
            weak = flags(size, owner[matters & ~linked]) & (evidence > 0)
            evidence[weak] = evidence[weak] & CLUES | SIMILARITY_ZERO << SIMILARITY_SHIFT
            evidence[flags(size, owner[~linked]) & (matches.origin == Origin.INSIDE)] = 0
        evidence[~matches.is_whole] &= ~STRONG
        written, is_part = columns[f"{tokens}.text"][first], matches.origin == Origin.PART
        evidence[is_part] = columns[f"part{self._side}.evidence"][matches.part[is_part]]
        written[is_part] = columns[f"part{self._side}.text"][matches.part[is_part]]
        return evidence, written, several & (evidence > 0)

    def _joint_evidence(self, matches: MatchArrays, of_first: Array) -> Array:
        links, sizes, targets = linked_tokens(self._columns, self._side, matches)
        owner, first, size = owners(sizes), firsts(sizes), len(matches)
        marks, probability, similarity, claims = (
            self._columns[f"link{self._side}.{field}"][links]
            for field in ("mark", "probability", "similarity", "claims")
        )
        least = round(STRONG_PROBABILITY * PROBABILITY_ONE)
        is_strong = np.where(
            flags(size, owner[marks > 0]),
            ~flags(size, owner[marks == LinkMark.POSSIBLE]),
            np.bincount(owner, probability, size) >= least * sizes,
        )
        mean = np.rint(np.bincount(owner, similarity, size) / sizes).astype(np.int64)
        is_vouched = is_strong & flags(size, owner[marks == LinkMark.VOUCHED])
        mean[is_vouched] = round(100 * VOUCHED) + SIMILARITY_ZERO
        # A match's own words are not rivals for its translation.
        own_claims = np.bincount(owner[targets == targets[first][owner]], minlength=size)
        clues = of_first & CLUES & ~Clue.ONE_OF_SEVERAL
        clues[own_claims >= claims[first]] &= ~(Clue.SHARED | Clue.OUTDONE)
        evidence: Array = is_strong * STRONG | mean << SIMILARITY_SHIFT | clues
        return evidence

    @lazy_property
    def _different(self) -> tuple[Array, Array, "_Phrases"]:
        """The texts of single words, which of them each such match has, and the other texts."""
        table = self._columns.table(f"text{self._side}")
        ids, which = table.groups(self._written[self.is_linked & ~self._several])
        return ids, which, self._linked_phrases(self._matches[self._several])

    def _linked_phrases(self, matches: MatchArrays) -> "_Phrases":
        _, sizes, targets = linked_tokens(self._columns, self._side, matches)
        other = 1 - self._side
        places = distinct(owners(sizes) << 32 | targets)
        # A single function word does not end a run: 他的书.
        gaps = places[:-1][np.diff(places) == 2] + 1
        is_bridged = self._columns[f"token{other}.kind"][gaps & 0xFFFFFFFF] == TokenKind.FUNCTION
        places = np.sort(np.concatenate([places, gaps[is_bridged]]))
        after_gap = (np.diff(places, prepend=0) > 1) & ~changes(places >> 32)
        return _Phrases(self._scan, other, places & 0xFFFFFFFF, tally(places >> 32)[1], after_gap)


class _Phrases:
    """Groups of tokens. Each different one is put into its dictionary form once."""

    def __init__(self, scan: Scan, side: int, places: Array, sizes: Array, after_gap: Array):
        self._scan, self._sizes, self._after_gap = scan, sizes, after_gap
        self._language, self._table = (
            scan.columns.languages[side],
            scan.columns.table(f"type{side}"),
        )
        self._types = scan.columns[f"token{side}.type"][places]
        hashes = sequence_hashes(self._table.hashes[self._types] + after_gap, sizes)
        self.hashes, self.examples, self.which = np.unique(hashes, True, True)

    def texts(self) -> list[str]:
        sizes = self._sizes[self.examples]
        rows = ranges(firsts(self._sizes)[self.examples], sizes)
        ids, same = np.unique(self._types[rows], return_inverse=True)
        written = np.array(self._table.strings(ids), object)[same].tolist()
        tokens = zip(written, self._after_gap[rows].tolist(), strict=True)
        joint, texts = " … " if self._language.spaced else "…", []
        for number, size in enumerate(sizes.tolist()):
            if not number % _CHECK_EVERY:
                self._scan.budget.check()
            runs: list[list[str]] = [[]]
            for _, (token, after_gap) in zip(range(size), tokens, strict=False):
                runs += [[]] if after_gap else []
                runs[-1].append(token)
            texts.append(joint.join(dict.fromkeys(cite(self._language, *run) for run in runs)))
        return texts


def linked_tokens(columns: Snapshot, side: int, matches: MatchArrays) -> tuple[Array, Array, Array]:
    """The rows of the matches' links, how many each match has, and the places that they lead to."""
    link = columns[f"token{side}.link"]
    first = link[matches.start]
    sizes = link[matches.stop] - first
    links, edges = ranges(first, sizes), columns[f"pair.token{1 - side}.first"][matches.pair]
    return links, sizes, np.repeat(edges, sizes) + 1 + columns[f"link{side}.target"][links]


@lru_cache(1 << 15)
def cite(language: Language, *types: str) -> str:
    """The dictionary form of neighbouring tokens, given as a table of types has them."""
    text, tokens = "", []
    for form, *analysis in map(token_type, types):
        lemma, pos, grammar = analysis
        tokens.append(Token(len(text), len(text) + len(form), lemma, pos, grammar))
        text += f"{form} "
    return language.cite(Side(text, tuple(tokens)), tokens) if len(tokens) > 1 else tokens[0].lemma
