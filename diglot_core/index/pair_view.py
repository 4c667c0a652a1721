"""Reads the translations of a pair's words and phrases off its links."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from diglot_core.index.fields import TranslationTerm
from diglot_core.languages import Language, Languages
from diglot_core.languages.base import clip
from diglot_core.model.pairs import SURE_PROBABILITY, Link, Pair, Side, Span, Tier, Token
from diglot_core.system.memo import lazy_property

STRONG_PROBABILITY = 0.6
"""Below this a link is weak, and its hit is only possible, whatever its translation's tier."""
VOUCHED = 1.01
"""The similarity given to words that an editor linked as sure. No cosine reaches it."""
FRAGMENT_MARGIN = 0.1
FUNCTION_WORDS = frozenset({"ADP", "AUX", "CCONJ", "PART", "SCONJ"})
_NOMINAL = frozenset({"NOUN", "PROPN", "ADJ", "X"})
BEYOND_DOUBT = 0.85
"""A translation that is this similar to its word does not depend on the neighbours."""


class Clue:
    """Flags for what one pair shows of a translation. The judge weighs them over all pairs.

    They are plain numbers because an IntFlag is many times slower.
    """

    CERTAIN = 1
    """The aligner is all but certain of the link."""
    SHARED = 2
    """Another content word is linked to the same translation: лёгкая атлетика, 田径."""
    OUTDONE = 4
    """That word is more like the translation than this one is."""
    ONE_OF_SEVERAL = 8
    """The word has other core links too."""
    PART = 16
    """The translation is a part of a longer word."""
    OF_PART = 32
    """The headword is a part of a longer word."""
    OTHER_POS = 64
    """Their parts of speech differ."""
    NAME = 128
    """The translation is a name, and the headword is not."""
    OF_NAME = 256
    """The headword is a name."""
    FUNCTION = 512
    """The translation is a function word."""
    OF_FUNCTION = 1024
    """The headword is a function word."""
    MARKED = 2048
    """A person made or checked the link."""


NEIGHBOUR_MASKS = 0o7 << 12, 0o7 << 15
"""The bits above the flags hash the nouns or adjectives before and after the headword, if any.

Three bits are enough to notice a neighbour that is always there, and add few terms to the index.
"""


class PairTranslation(Struct, frozen=True, gc=False):
    text: str
    """The translation, in its dictionary form."""
    spans: tuple[Span, ...]
    similarity: float
    is_strong: bool
    clues: int = 0
    whole: str = ""
    """The longer word that the translation is a part of, if any."""


class Occurrence(NamedTuple):
    """A headword in a pair."""

    headword: str
    """Folded."""
    span: Span
    token: int
    is_whole: bool
    """False for a linked part of a longer word."""
    translation: PairTranslation | None


class PairView:
    """A pair seen from the side that is being searched."""

    def __init__(
        self, pair: Pair, side: int, languages: Languages, *, with_clues: bool = True
    ) -> None:
        self._with_clues = with_clues
        self.pair, self.side, self.other = pair, side, 1 - side
        self.language, self.other_language = languages[side], languages[1 - side]
        self.here, self.there = pair.sides[side], pair.sides[1 - side]
        self.links = pair.trusted_links

    @lazy_property
    def cores(self) -> dict[int, list[Link]]:
        """By token number: its core links to words on the other side."""
        cores: dict[int, list[Link]] = {}
        others, side = self.there.tokens, self.side
        for link in self.links:
            here, there = (link.right, link.left) if side else (link.left, link.right)
            if not link.role and others[there].pos != "PUNCT":
                cores.setdefault(here, []).append(link)
        return cores

    def is_translated(self, token: int) -> bool:
        return token in self.cores

    def translation(self, token: int) -> PairTranslation | None:
        links = self.cores.get(token)
        return self._translate(self._chosen(links)) if links else None

    def translations(self) -> list[tuple[int, PairTranslation]]:
        """The number and translation of every token that has one."""
        one, several = self._translate_one, self._translate
        return [
            (number, one(links[0]) if len(links) == 1 else several(self._chosen(links)))
            for number, links in self.cores.items()
        ]

    def parts(self, wanted: frozenset[str] | None = None) -> list[Occurrence]:
        """The linked parts of longer words: 茶 in 喝茶."""
        language, here, side, found = self.language, self.here, self.side, []
        for link in self.links:
            if part := link.parts[side]:
                token = here.tokens[number := link.end(side)]
                headword = language.fold(language.lemma_of_part(here, token, part))
                is_wanted = wanted is None or headword in wanted
                if is_wanted and token.is_word and link in self.cores.get(number, ()):
                    found.append(
                        Occurrence(headword, part, number, False, self._translate_one(link))
                    )
        return found

    def occurrences(self, wanted: frozenset[str] | None = None) -> list[Occurrence]:
        """The occurrences of the wanted headwords, or of all, in order."""
        key, fold = self.language.headword, self.language.fold
        folded = set(map(fold, wanted or ()))  # checked first, since a key can be slow to make
        found = [
            Occurrence(key(token.lemma), _span(token), number, True, self.translation(number))
            for number, token in enumerate(self.here.tokens)
            if (wanted is None or (fold(token.lemma) in folded and key(token.lemma) in wanted))
            and token.is_word
        ]
        return sorted(found + self.parts(wanted), key=lambda occurrence: occurrence.token)

    def translate(self, tokens: range) -> PairTranslation | None:
        """The translation of a run of tokens. It is weak unless every content word is linked."""
        links = [link for n in tokens for link in self._chosen(self.cores.get(n, ()))]
        if not links:
            return None
        translation = self._translate(links)
        words = [n for n in tokens if self.here.tokens[n].is_word]
        content = [n for n in words if self.here.tokens[n].pos not in FUNCTION_WORDS] or words
        if all(map(self.is_translated, content)):
            return translation
        return replace(translation, similarity=0.0, is_strong=False)

    def attached_here(self, tokens: Sequence[int]) -> list[Span]:
        """The words attached to these tokens on the same side, such as a noun's preposition."""
        partners = {link.end(self.other) for n in tokens for link in self.cores.get(n, ())}
        return [
            _span(self.here.tokens[link.end(self.side)])
            for link in self.links
            if link.is_attached(self.side) and link.end(self.other) in partners
        ]

    def linked_there(self, tokens: Sequence[int]) -> list[Span]:
        """The spans that these tokens are linked to, without parts linked to other tokens."""
        spans = []
        for link in self.links:
            if link.end(self.side) in tokens:
                partner, part = link.end(self.other), link.parts[self.other]
                shared = part and any(
                    rival.end(self.other) == partner and rival is not link and not rival.role
                    for rival in self.links
                )
                spans.append(part if part and shared else _span(self.there.tokens[partner]))
        return spans

    def _chosen(self, links: Sequence[Link]) -> Sequence[Link]:
        """Picks the links that make a token's translation: a phrase, or else the best word."""
        if len(links) < 2:
            return links
        phrase = [link for link in links if link.phrases[self.other] is not None]
        return phrase or [max(links, key=lambda link: link.probability / 2 + link.similarity)]

    def _translate_one(self, link: Link) -> PairTranslation:
        token = self.there.tokens[link.left if self.side else link.right]
        part, similarity = link.parts[self.other], link.similarity
        text = self.other_language.lemma_of_part(self.there, token, part) if part else token.lemma
        # The phrase Белый дом is 白宫, but дом by itself is not.
        is_fragment = (link.phrases[self.side] or 0) > similarity + FRAGMENT_MARGIN
        is_strong = link.mark == Tier.SURE if link.mark else link.probability >= STRONG_PROBABILITY
        if link.mark and self._is_vouched(link):
            similarity = VOUCHED
        spans = (part or (token.start, token.end),)
        is_strong, whole = is_strong and not is_fragment, token.lemma if part else ""
        return PairTranslation(text, spans, similarity, is_strong, self._clues(link), whole)

    def _translate(self, links: Sequence[Link]) -> PairTranslation:
        if len(links) == 1:
            return self._translate_one(links[0])
        numbers = [link.end(self.other) for link in links]
        similarities = [link.phrases[0] or link.phrases[1] or link.similarity for link in links]
        is_strong = self._is_strong(links)
        is_vouched = is_strong and any(map(self._is_vouched, links))
        return PairTranslation(
            phrase_text(self.other_language, self.there, numbers),
            tuple((run[0].start, run[-1].end) for run in _runs(self.there.tokens, numbers)),
            VOUCHED if is_vouched else sum(similarities) / len(links),
            is_strong,
            self._clues(links[0], links),
        )

    @lazy_property
    def _claims(self) -> dict[int, list[Link]]:
        """By token number on the other side: its core links from content words."""
        claims: dict[int, list[Link]] = {}
        for number, links in self.cores.items():
            if self.here.tokens[number].pos not in FUNCTION_WORDS:
                for link in links:
                    claims.setdefault(link.left if self.side else link.right, []).append(link)
        return claims

    @lazy_property
    def _neighbours(self) -> list[int]:
        return [0, *map(neighbour_hash, self.here.tokens), 0]

    def _clues(self, link: Link, together: Sequence[Link] = ()) -> int:
        """Takes the links that make one translation with this one, which are not its rivals."""
        if not self._with_clues:
            return 0
        here, there = (link.right, link.left) if self.side else (link.left, link.right)
        own = word_class(self.here.tokens[here], self.language)
        other = word_class(self.there.tokens[there], self.other_language)
        part = link.parts[self.other]
        clues = Clue.CERTAIN if link.probability >= SURE_PROBABILITY else 0
        for rival in self._claims.get(there, ()):
            if (
                rival is not link
                and rival not in together
                and rival.parts[self.other] in (None, part)
            ):
                clues |= Clue.SHARED | Clue.OUTDONE * (rival.similarity > link.similarity)
        if not together and len(self.cores[here]) > 1:
            clues |= Clue.ONE_OF_SEVERAL
        if part:
            clues |= Clue.PART
        if link.parts[self.side]:
            clues |= Clue.OF_PART
        if own != other and own != "X" != other:
            clues |= Clue.OTHER_POS | Clue.NAME * (other == "PROPN")
        clues |= Clue.FUNCTION * (other in FUNCTION_WORDS)
        clues |= Clue.OF_FUNCTION * (own in FUNCTION_WORDS)
        if link.mark:
            clues |= Clue.MARKED
        elif link.similarity < BEYOND_DOUBT and own != "PROPN" and not clues & Clue.OF_FUNCTION:
            clues |= self._neighbours[here] << 12 | self._neighbours[here + 2] << 15
        return clues | Clue.OF_NAME if own == "PROPN" else clues

    def _is_vouched(self, link: Link) -> bool:
        return link.mark == Tier.SURE and link.similarity >= 1 and bool(self.pair.links_edit)

    def _is_strong(self, links: Sequence[Link]) -> bool:
        if marks := [link.mark for link in links if link.mark]:
            return all(mark == Tier.SURE for mark in marks)
        return sum([link.probability for link in links]) / len(links) >= STRONG_PROBABILITY


def translation_terms(
    translations: Iterable[tuple[str, PairTranslation]], target: Language
) -> list[TranslationTerm]:
    """One pair's terms: the best evidence for each headword and translation."""
    best: dict[tuple[str, str], TranslationTerm] = {}
    for headword, found in translations:
        evidence = found.is_strong, round(100 * found.similarity)
        term = TranslationTerm(
            clip(headword), clip(found.text), *evidence, found.clues, clip(found.whole)
        )
        rival = best.setdefault(key := (term.headword, target.fold(term.translation)), term)
        if evidence > (rival.is_strong, rival.similarity):
            best[key] = term
    return list(best.values())


def phrase_text(language: Language, side: Side, numbers: Sequence[int]) -> str:
    """The dictionary form of some tokens that make one translation."""
    runs = _runs(side.tokens, numbers)
    texts = [language.cite(side, run) if len(run) > 1 else run[0].lemma for run in runs]
    return (" … " if language.spaced else "…").join(dict.fromkeys(texts))


def _runs(tokens: Sequence[Token], numbers: Sequence[int]) -> list[Sequence[Token]]:
    """Groups tokens into runs. A single function word does not end a run: 他的书."""
    first, *rest = sorted(numbers)
    runs, last = [], first
    for number in rest:
        if number > last + 1 and (number > last + 2 or tokens[last + 1].pos not in FUNCTION_WORDS):
            runs.append(tokens[first : last + 1])
            first = number
        last = number
    return [*runs, tokens[first : last + 1]]


def neighbour_hash(token: Token) -> int:
    """From 1 to 7 for a noun or adjective, and 0 for the rest."""
    return 1 + crc32(token.lemma.encode()) % 7 if token.pos in _NOMINAL else 0


def word_class(token: Token, language: Language) -> str:
    """The part of speech, with doubtful names as nouns: jieba takes 泉水 for a place."""
    return "NOUN" if token.pos == "PROPN" and not language.is_name(token) else token.pos


def _span(token: Token) -> Span:
    return token.start, token.end
