"""Attaches function words as the Russian-Chinese guideline says. See docs/builders/guideline.md."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from diglot_core.index.pair_view import STRONG_PROBABILITY
from diglot_core.model.pairs import SURE_SIMILARITY, Link, Side, Token
from diglot_core.model.tags import LinkTag, WordTag
from indexer.words.roles import attached, is_content, moved, place

_ASPECT = frozenset("了着过")
_COMPLEMENTS = frozenset("来去上下进出回起开到见住完好掉成走") | {
    direction + viewpoint for direction in "上下进出回过起" for viewpoint in "来去"
}
_CLASSIFIERS = frozenset("个只位名条张本件把辆座间双杯种次封首匹头棵朵块支家台部场份片道扇所")
_MODAL_PARTICLES = frozenset("吗呢吧啊呀啦嘛哪哇呗了")
_FRAME_OPENERS = frozenset("在从到往")
_LOCALISERS = {"之间", "之中"} | {
    place + ending for place in "上下里中内外前后旁边" for ending in ("", "面", "边")
}
_LONGEST_CONSTRUCTION = 8


class Guideline:
    def __init__(self, sides: Sequence[Side], links: Sequence[Link], chinese: int) -> None:
        self._zh, self._ru = chinese, 1 - chinese
        self._tokens, self._others = sides[chinese].tokens, sides[1 - chinese].tokens
        self._links: list[list[Link]] = [[] for _ in self._tokens]  # by Chinese token
        for link in links:
            self._links[link.end(chinese)].append(link)

    def apply(self) -> list[Link]:
        rules: Sequence[Callable[[int, Token], bool]] = (
            self._structural_particle,
            self._aspect_particle,
            self._modal_particle,
            self._classifier,
            self._complement,
            self._frame,
            self._ba_or_bei,
            self._be_or_have,
        )
        for number, token in enumerate(self._tokens):
            if len(token.lemma) <= 2:
                any(rule(number, token) for rule in rules)
        self._russian_prepositions()
        return sorted((link for links in self._links for link in links), key=place)

    def _structural_particle(self, number: int, token: Token) -> bool:
        if token.lemma not in ("的", "地", "得") or not number:
            return False
        head = self._tokens[number - 1]
        if token.lemma != "的" and (head.pos not in ("ADJ", "ADV", "VERB") and self._cores(number)):
            return False  # 地 as earth, 得 as must
        if token.lemma == "的" and head.pos in ("PRON", "PROPN", "NOUN"):
            tags = LinkTag.DE_POSSESSIVE, WordTag.POSSESSIVE
        elif token.lemma == "的" and head.pos == "VERB":
            tags = LinkTag.DE_CLAUSE, WordTag.CLAUSE
        else:
            tags = LinkTag.DE_MODIFIER, WordTag.DE_MODIFIER
        if token.lemma == "的" or not self._has_own_word(number, number - 1):
            self._follow(number, number - 1, *tags)
        return True

    def _aspect_particle(self, number: int, token: Token) -> bool:
        head = self._verb_before(number) if token.lemma in _ASPECT else None
        if head is not None:
            self._follow(number, head, LinkTag.GRAMMATICAL, WordTag.TENSE)
        return head is not None

    def _modal_particle(self, number: int, token: Token) -> bool:
        mark = self._tokens[number + 1 : number + 2]
        if token.lemma not in _MODAL_PARTICLES or not mark or mark[0].is_word:
            return False
        if token.lemma in "吗了" or not self._has_own_word(number, number + 1):
            self._follow(number, number + 1, LinkTag.GRAMMATICAL, WordTag.SENTENCE)
            # 吗 makes the question, so it is as sure as the mark. The others only add a tone.
            similarity = SURE_SIMILARITY if token.lemma == "吗" else 0.0
            self._links[number] = [replace(k, similarity=similarity) for k in self._links[number]]
        return True

    def _classifier(self, number: int, token: Token) -> bool:
        head = self._tokens[number - 1] if number else None
        counts = head and (head.pos == "NUM" or head.lemma in ("这", "那", "每", "哪"))
        if not counts or token.lemma not in _CLASSIFIERS:
            return False
        if self._tokens[number - 1].lemma == "一":  # often a mere article, with no partner
            own = self._links[number - 1]
            own[:] = [link for link in own if link.probability >= STRONG_PROBABILITY]
        if not self._has_own_word(number, number - 1, number + 1):
            self._follow(number, number - 1, LinkTag.GRAMMATICAL, WordTag.MEASURE)
        return True

    def _complement(self, number: int, token: Token) -> bool:
        head = self._verb_before(number) if token.lemma in _COMPLEMENTS else None
        if (
            head is None
            or not self._cores(head)
            or self._has_own_word(number, head, prepositions=True)
        ):
            return False
        if all(link.phrases[self._zh] is None for link in self._links[number]):
            self._follow(number, head, LinkTag.GRAMMATICAL, WordTag.COMPLEMENT)
        return True

    def _frame(self, number: int, token: Token) -> bool:
        """Treats a frame such as 在…上 as one preposition, whichever half the model linked."""
        if token.lemma not in _LOCALISERS:
            return False
        before = self._clause(range(number - 1, max(-1, number - _LONGEST_CONSTRUCTION), -1))
        opener = next((n for n in before if self._tokens[n].lemma[-1] in _FRAME_OPENERS), None)
        if opener is None or len(self._tokens[opener].lemma) > 1:
            return False
        for head, other in (opener, number), (number, opener):
            if any(self._partner(link).pos == "ADP" for link in self._cores(head)):
                self._follow(other, head, LinkTag.GRAMMATICAL, WordTag.PREPOSITION)
                return True
        return False

    def _ba_or_bei(self, number: int, token: Token) -> bool:
        if token.lemma not in ("把", "被"):
            return False
        after = self._clause(
            range(number + 1, min(len(self._tokens), number + _LONGEST_CONSTRUCTION))
        )
        verbs = (n for n in after if any(self._partner(k).pos == "VERB" for k in self._cores(n)))
        if (verb := next(verbs, None)) is not None:
            word_tag = WordTag.TENSE if token.lemma == "被" else WordTag.PREPOSITION
            self._follow(number, verb, LinkTag.GRAMMATICAL, word_tag)
        return True

    def _be_or_have(self, number: int, token: Token) -> bool:
        """Drops links from 是 or 有 to a noun or an adjective, unless they are part of a phrase."""
        if token.lemma not in ("是", "有"):
            return False
        self._links[number] = [
            link
            for link in self._links[number]
            if link.phrases[self._zh] or self._partner(link).pos not in ("NOUN", "PROPN", "ADJ")
        ]
        return True

    def _russian_prepositions(self) -> None:
        """Attaches an untranslated preposition to the verb before it, or else to its noun."""
        cores: dict[int, Link] = {}
        for link in sorted((k for ks in self._links for k in ks), key=lambda k: k.similarity):
            if not link.role or link.is_attached(self._ru):
                cores[link.end(self._ru)] = link
        for number, token in enumerate(self._others):
            if token.pos != "ADP" or number in cores:
                continue
            verbs = [n for n in (number - 1,) if n in cores and self._others[n].pos == "VERB"]
            following = range(number + 1, min(number + 4, len(self._others)))
            nouns = [n for n in following if self._others[n].pos in ("NOUN", "PROPN", "PRON")]
            if head := next((cores[n] for n in (*verbs, *nouns[:1]) if n in cores), None):
                link = replace(moved(head, self._ru, number), similarity=0.0)
                tags = LinkTag.GRAMMATICAL, WordTag.PREPOSITION
                self._links[head.end(self._zh)].append(attached(link, self._ru, *tags))

    def _cores(self, number: int) -> list[Link]:
        return [link for link in self._links[number] if not link.role]

    def _partner(self, link: Link) -> Token:
        return self._others[link.end(self._ru)]

    def _has_own_word(self, number: int, *neighbours: int, prepositions: bool = False) -> bool:
        """Whether the other side has a word for this token that its neighbours do not share."""
        shared = {k.end(self._ru) for n in neighbours for ks in self._links[n : n + 1] for k in ks}
        partners = [self._partner(k) for k in self._cores(number) if k.end(self._ru) not in shared]
        return any(
            is_content(partner) or partner.pos == "PART" or (prepositions and partner.pos == "ADP")
            for partner in partners
        )

    def _verb_before(self, number: int) -> int | None:
        """Returns the verb that this token follows, skipping attached particles and complements."""
        for head in range(number - 1, max(-1, number - 4), -1):
            links, token = self._links[head], self._tokens[head]
            if not links or not all(link.is_attached(self._zh) for link in links):
                is_verb = any(self._partner(link).pos == "VERB" for link in links)
                return head if is_verb or token.pos in ("VERB", "ADJ") else None
        return None

    def _clause(self, numbers: Iterable[int]) -> Iterable[int]:
        for number in numbers:
            if not self._tokens[number].is_word:
                return
            yield number

    def _follow(self, number: int, head: int, tag: LinkTag, word_tag: WordTag) -> None:
        """Replaces a token's links with one attached link to its head's translation."""
        best = sorted(self._cores(head), key=lambda link: link.similarity)[-1:]
        self._links[number] = [
            attached(moved(link, self._zh, number), self._zh, tag, word_tag) for link in best
        ]
