"""Attaches a Tibetan particle to the word before it, unless it has a translation of its own."""

from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from diglot_core.languages.tibetan.grammar import ARTICLES, LIGHT_VERBS, NEGATIONS, PLURALS
from diglot_core.model.pairs import Link, Side, Token
from diglot_core.model.tags import LinkTag, WordTag
from indexer.words.roles import attached, moved, place

_PIECE_COST = 0.11
"""Lowers a phrase's word enough for the dictionary to list it as only possible."""


def attach_particles(sides: Sequence[Side], links: Sequence[Link], tibetan: int) -> list[Link]:
    tokens, other = sides[tibetan].tokens, 1 - tibetan
    by_token: list[list[Link]] = [[] for _ in tokens]
    for link in links:
        by_token[link.end(tibetan)].append(link)
    for number, token in enumerate(tokens[:-1]):
        if token.lemma in NEGATIONS:
            _join_negation(by_token[number], by_token[number + 1], tibetan)
    head: list[Link] = []
    for number, token in enumerate(tokens):
        cores = [link for link in by_token[number] if not link.role]
        word_tag, shared = _word_tag(token), {link.end(other) for link in head}
        has_own_word = any(k.end(other) not in shared or k.phrases[tibetan] for k in cores)
        if word_tag is None or has_own_word:
            head = cores if token.is_word and word_tag is None else []
        elif head:
            best = max(head, key=lambda link: link.similarity)
            link = replace(moved(best, tibetan, number), similarity=0.0)
            by_token[number] = [attached(link, tibetan, LinkTag.GRAMMATICAL, word_tag)]
    return sorted((_as_piece(link, tibetan) for each in by_token for link in each), key=place)


def _join_negation(negation: list[Link], verb: list[Link], tibetan: int) -> None:
    """Makes a negation and its verb one phrase: མི་ཐུབ is 无法, but ཐུབ alone is not."""
    for (n, first), (m, second) in product(enumerate(negation), enumerate(verb)):
        if first.end(1 - tibetan) == second.end(1 - tibetan) and not (first.role or second.role):
            together = second.phrases[tibetan] or max(first.similarity, second.similarity)
            phrases = (None, together) if tibetan else (together, None)
            negation[n] = replace(first, phrases=phrases)
            verb[m] = replace(second, phrases=phrases)


def _as_piece(link: Link, tibetan: int) -> Link:
    """Caps the similarity of a word in a phrase, since the encoder overrates a name's syllables."""
    phrase = link.phrases[tibetan]
    if not phrase:
        return link
    return replace(link, similarity=min(link.similarity, round(phrase - _PIECE_COST, 3)))


def _word_tag(token: Token) -> WordTag | None:
    if token.pos == "ADP":
        return WordTag.POSSESSIVE if token.lemma.endswith("\u0f72") else WordTag.PREPOSITION
    if token.lemma in PLURALS or token.lemma in ARTICLES:
        return WordTag.DETERMINER
    return WordTag.COMPLEMENT if token.lemma in LIGHT_VERBS else None
