"""Finds a sequence of tokens that pass a query's tests.

A set of positions in a sentence is held as the bits of an integer. Each step of the pattern then
advances all positions at once, so nothing backtracks.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial, reduce
from operator import and_, or_
from typing import assert_never

from diglot_core.dictionary.matches import Match, run_match
from diglot_core.index import attributes, fields
from diglot_core.index.engines.query import (
    AllOf,
    AnyOf,
    Query,
    Terms,
    Wildcard,
    loosened,
    simplified,
)
from diglot_core.index.pair_view import PairView
from diglot_core.languages import Language
from diglot_core.model.pairs import Side
from diglot_core.query import tree
from diglot_core.query.tree import (
    AllTests,
    Alternatives,
    AnyTest,
    AttributeTest,
    Node,
    Not,
    PlainText,
    Repeat,
    Test,
    TokenSequence,
)
from diglot_core.query.values import matcher
from diglot_core.search.conditions import Pattern
from diglot_core.system.pacing import mark_costly


def token_pattern(part: tree.QueryPart, side: int, language: Language) -> Pattern:
    node = _spelled_out(part.node, language)
    # The index does not know that a form with a star in it must be a word.
    is_exact = _is_exact(node) and not (part.skips_punctuation and _may_be_punctuation(node))
    finder = _Finder(node, language, skips_punctuation=part.skips_punctuation)
    wanted = simplified(_candidates(node, fields.TOKENS[side], language))
    candidates = loosened(wanted)
    return Pattern(side, candidates, is_exact and candidates == wanted, finder.find)


def _spelled_out(node: Node, language: Language) -> Node:
    """Replaces each plain word with a test for the lemmas that it can be."""
    if isinstance(node, TokenSequence):
        return TokenSequence(tuple(_spelled_out(each, language) for each in node.nodes))
    if not isinstance(node, PlainText):
        return node
    query = language.analyse(node.text)
    lemmas = (language.headwords(query, token) for token in query.tokens if token.is_word)
    return TokenSequence(
        tuple(AttributeTest("lemma", tree.Value(tuple((h,) for h in each))) for each in lemmas)
    )


def _fold(test: AttributeTest, language: Language) -> Callable[[str], str]:
    fold = language.fold_piece if test.value.has_pieces else language.fold
    return lambda text: "".join(attributes.folded(test.attribute, text, fold))


def _candidates(node: Node, field: str, language: Language) -> Query:
    within = partial(_candidates, field=field, language=language)
    match node:
        case AttributeTest(attribute, value):
            fold, queries = _fold(node, language), list[Query]()
            for first, *rest in value.alternatives:
                if rest and not first:  # the engine goes through the whole vocabulary
                    mark_costly()
                terms = attributes.term(attribute, fold(first)), *map(fold, rest)
                queries.append(Wildcard(field, terms) if rest else Terms(field, terms))
            return AnyOf(tuple(queries))
        case TokenSequence(nodes) | AllTests(nodes):
            return AllOf(tuple(map(within, nodes)))
        case Alternatives(nodes) | AnyTest(nodes):
            return AnyOf(tuple(map(within, nodes)))
        case Repeat(repeated, least, _) if least:
            return within(repeated)
    return AllOf()


def _is_exact(node: Node) -> bool:
    match node:
        case AttributeTest(_, value):
            return not value.expression
        case Alternatives(nodes) | AnyTest(nodes):
            return all(map(_is_exact, nodes))
    return False


def _may_be_punctuation(node: Node) -> bool:
    pieces = (
        [p for each in node.value.alternatives for p in each]
        if isinstance(node, AttributeTest)
        else []
    )
    return not any(letter.isalnum() for piece in pieces for letter in piece)


class _Finder:
    def __init__(self, node: Node, language: Language, *, skips_punctuation: bool) -> None:
        self._node, self._language, self._skips_punctuation = node, language, skips_punctuation
        self._tests = set(_tests_in(node))
        self._value_tests = cache(self._value_test)

    def find(self, view: PairView) -> Iterator[Match]:
        """The longest match at each place, from left to right, none inside another."""
        side, tokens = view.here, view.here.tokens
        numbers: list[int] | range = range(len(tokens))
        if self._skips_punctuation:
            numbers = [number for number in numbers if tokens[number].pos != "PUNCT"]
            side = Side(side.text, tuple([tokens[number] for number in numbers]))
        # Walked backwards from everywhere, the pattern ends where its matches start.
        passing = {test: self._passing(test, side) for test in self._tests}
        starts = _walk(self._node, (2 << len(numbers)) - 1, passing, backwards=True)
        while starts:
            start = (starts & -starts).bit_length() - 1
            end = max(start, _walk(self._node, 1 << start, passing).bit_length() - 1)
            if end > start:
                first, last = numbers[start], numbers[end - 1]
                span = tokens[first].start, tokens[last].end
                yield run_match(view, span, range(first, last + 1), True)
            starts &= -1 << max(end, start + 1)

    def _passing(self, test: Test, side: Side) -> int:
        everything = (1 << len(side.tokens)) - 1
        match test:
            case AttributeTest(attribute, _):
                values = attributes.ATTRIBUTES[attribute](side)
                return int("".join(map(self._value_tests(test), values))[::-1] or "0", 2)
            case Not(negated):
                return everything ^ self._passing(negated, side)
            case AllTests(tests):
                return reduce(and_, (self._passing(each, side) for each in tests), everything)
            case AnyTest(tests):
                return reduce(or_, (self._passing(each, side) for each in tests))
        assert_never(test)

    def _value_test(self, test: AttributeTest) -> Callable[[str], str]:
        """Returns a cached test of stored values, which gives "1" for a pass and "0" otherwise."""
        matches = matcher(test.value, _fold(test, self._language))
        keys = partial(attributes.folded, test.attribute, fold=self._language.fold)
        return cache(lambda stored: "1" if any(map(matches, keys(stored))) else "0")


def _tests_in(node: Node) -> Iterator[Test]:
    if isinstance(node, TokenSequence | Alternatives):
        for each in node.nodes:
            yield from _tests_in(each)
    elif isinstance(node, Repeat):
        yield from _tests_in(node.node)
    elif not isinstance(node, PlainText):
        yield node


def _walk(node: Node, places: int, passing: Mapping[Test, int], backwards: bool = False) -> int:
    if not places:
        return 0
    match node:
        case TokenSequence(nodes):
            for each in reversed(nodes) if backwards else nodes:
                places = _walk(each, places, passing, backwards)
            return places
        case Alternatives(nodes):
            return reduce(or_, (_walk(each, places, passing, backwards) for each in nodes))
        case Repeat(repeated, least, most):
            reached = 0 if least else places
            for times in range(1, most + 1):
                places = _walk(repeated, places, passing, backwards)
                reached |= places if times >= least else 0
            return reached
    assert not isinstance(node, PlainText)
    return places >> 1 & passing[node] if backwards else (places & passing[node]) << 1
