"""Turns typed words into patterns. A phrase crosses only the punctuation that it was typed with."""

from collections.abc import Iterable, Iterator
from itertools import groupby, product

from diglot_core.index import fields
from diglot_core.index.columns.chunks import TokenKind, kind_of
from diglot_core.index.engines.query import AnyOf, Phrase, Query
from diglot_core.languages import Language
from diglot_core.languages.base import clip
from diglot_core.languages.unspaced import Unspaced
from diglot_core.model.pairs import Side, Token
from diglot_core.query.tree import (
    MAX_GAP,
    AllTests,
    AttributeTest,
    Node,
    OfKind,
    PlainText,
    Repeat,
    TokenSequence,
)
from diglot_core.search.matching.finders import Pattern, TokenPattern, UnitPattern, one_of
from diglot_core.search.scope import SearchScope

_MOST_SPELLINGS = 64
_WORD = OfKind((TokenKind.FUNCTION, TokenKind.CONTENT))
_MARKS = Repeat(OfKind((TokenKind.PAUSE, TokenKind.STOP)), 0, MAX_GAP)
_PAUSE = Repeat(OfKind((TokenKind.PAUSE,)), 1, MAX_GAP)
_STOP = TokenSequence((_MARKS, OfKind((TokenKind.STOP,)), _MARKS))


def phrase_pattern(scope: SearchScope, query: Side) -> Pattern:
    """Words in a row, each in any of its forms."""
    if scope.language.spaced:
        return TokenPattern(scope.side, _joined(_lemmas(scope.language, query)))
    return UnitPattern(scope.side, _units(scope.language, query, exactly=False))


def phrase_query(scope: SearchScope, query: Side) -> Query:
    """The same pairs from the engine, for a phrase with no punctuation."""
    choices = [sorted(map(fields.unit_term, keys)) for keys in scope.language.unit_choices(query)]
    spellings = zip(range(_MOST_SPELLINGS), product(*choices), strict=False)
    return AnyOf(tuple(Phrase(fields.TEXT[scope.side], terms) for _, terms in spellings if terms))


def box_pattern(scope: SearchScope, node: Node) -> Pattern:
    """For a part of the search box's syntax that has =, lemma: or a star."""
    language = scope.language
    if not language.spaced and isinstance(node, AttributeTest) and node.attribute == "word":
        (pieces,) = node.value.alternatives
        query = language.analyse("".join(pieces))
        words = sum(token.is_word for token in query.tokens)
        # What the segmenter would cut up is no word, and is found wherever its letters are.
        if words and sum(map(bool, pieces)) == 1 and (words > 1 or len(pieces) == 1):
            return UnitPattern(scope.side, _units(language, query, exactly=True), words == 1)
    nodes = node.nodes if isinstance(node, TokenSequence) else (node,)
    return TokenPattern(scope.side, _joined(n for each in nodes for n in _spelled(language, each)))


def _spelled(language: Language, node: Node) -> Iterator[Node | TokenKind]:
    if isinstance(node, PlainText):
        yield from _lemmas(language, language.analyse(node.text))
        return
    assert isinstance(node, AttributeTest | AllTests)
    is_form = isinstance(node, AttributeTest) and node.attribute == "word"
    form = node.value.literal if isinstance(node, AttributeTest) and is_form else None
    query = language.analyse(form or "")
    if sum(token.is_word for token in query.tokens) < 2:
        yield AllTests((node, _WORD))
        return
    for token in query.tokens:
        yield one_of("word", [query.form(token)]) if token.is_word else _kind(query, token)


def _lemmas(language: Language, query: Side) -> Iterator[Node | TokenKind]:
    for token in query.tokens:
        if token.is_word:
            yield one_of("lemma", language.headwords(query, token))
        else:
            yield _kind(query, token)


def _units(language: Language, query: Side, *, exactly: bool) -> Node:
    assert isinstance(language, Unspaced)
    units = language.units(query)
    choices = [{unit.key} for unit in units] if exactly else language.unit_choices(query)
    by_token: dict[int, list[Node | TokenKind]] = {}
    for unit, keys in zip(units, choices, strict=True):
        test = one_of("unit", (fields.unit_term(clip(key)) for key in keys))
        by_token.setdefault(unit.token, []).append(test)
    for number, token in enumerate(query.tokens):
        if not token.is_word:
            is_mark = query.form(token).strip(language.joiners)
            by_token[number] = [_kind(query, token)] if is_mark else []
    return _joined(each for number in sorted(by_token) for each in by_token[number])


def _kind(query: Side, token: Token) -> TokenKind:
    return kind_of(query.form(token), token.pos)


def _joined(steps: Iterable[Node | TokenKind]) -> Node:
    """Each run of punctuation becomes one step. That at the ends is dropped."""
    nodes: list[Node] = []
    for is_mark, run in groupby(steps, lambda step: isinstance(step, TokenKind)):
        if not is_mark:
            nodes += (step for step in run if not isinstance(step, TokenKind))
        elif nodes:
            nodes.append(_STOP if TokenKind.STOP in run else _PAUSE)
    nodes = nodes[:-1] if nodes and nodes[-1] in (_STOP, _PAUSE) else nodes
    return TokenSequence(tuple(nodes or [one_of("word", ())]))
