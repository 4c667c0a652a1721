"""The search box's syntax. Whatever is not clearly syntax is text."""

import re
from collections.abc import Iterator

from diglot_core.languages.base import is_word
from diglot_core.query.tree import (
    MAX_GAP,
    MAX_PARTS,
    MAX_STARS,
    AllTests,
    Alternatives,
    AttributeTest,
    LinkCondition,
    Node,
    ParsedQuery,
    PlainText,
    QueryPart,
    QuerySyntaxError,
    TokenSequence,
    Value,
)

NEAR = 5
"""The distance in words that `~` allows when it has no number."""
_OPERATOR = re.compile(
    r"(?:!\s*)?(?:[-=–—]>|→)"
    r"|(?<![A-Za-z0-9])&|&(?![A-Za-z0-9])"  # but AT&T is text
    r"|(?<![0-9])~[-+]?[0-9]+(?=\s|[^\W0-9]|$)|(?<!\S)~"  # and so are 3~5 and 好~
)
_NARROW = str.maketrans("！＆～－＞＊｜＝０１２３４５６７８９", "!&~->*|=0123456789")
"""What a Chinese keyboard gives for the signs of the syntax."""
_BETWEEN_TRANSLATIONS = re.compile(r"[|,，、;；]")
_WORD = re.compile(r"\S+")
_SPECIAL = re.compile(
    r"(?P<prefix>=|lemma:)?(?P<value>[\w*\u0300\u0301\u0f00-\u0fbc'’-]+)(?P<marks>[,.;:!?]*)"
)


def parse_box(q: str) -> ParsedQuery:
    parts: list[QueryPart] = []
    linked = None
    for operator, start, end in _clauses(q):
        at = start - len(operator)
        if operator.endswith((">", "→")):
            if linked:
                raise QuerySyntaxError("Use one arrow, and | between translations.", q, at)
            linked = _linked(q, start, end, is_negated=operator[0] == "!")
        elif len(parts) == MAX_PARTS:
            raise QuerySyntaxError(
                "A query can join %(most)s parts at most.", q, at, most=MAX_PARTS
            )
        else:
            is_near = operator.startswith("~")
            distance, way = nearness(operator[1:], q, at + 1) if is_near else (None, 0)
            parts.append(_either(q, start, end)._replace(distance=distance, way=way))
    return ParsedQuery(parts[0], tuple(parts[1:]), linked)


def nearness(number: str, q: str, at: int) -> tuple[int, int]:
    """The distance after a ~, and its sign."""
    if not 0 < (distance := abs(int(number or NEAR))) <= MAX_GAP:
        raise QuerySyntaxError("The distance must be from 1 to %(most)s.", q, at, most=MAX_GAP)
    return distance, {"-": -1, "+": 1}.get(number[:1], 0)


def _clauses(q: str) -> Iterator[tuple[str, int, int]]:
    """Splits the query into operators, each with the span after it. The first is empty."""
    operator, start = "", 0
    for found in _OPERATOR.finditer(q.translate(_NARROW)):
        yield operator, start, found.start()
        operator, start = found[0], found.end()
    yield operator, start, len(q)


def _either(q: str, start: int, end: int) -> QueryPart:
    choices = q[start:end].translate(_NARROW).split("|")
    if len(choices) == 1 or not all(map(is_word, choices)):
        return _part(q, start, end)
    parts = []
    for choice in choices:
        parts.append(_part(q, start, start + len(choice)))
        start += len(choice) + 1
    return QueryPart(Alternatives(tuple(p.node for p in parts)), "|".join(p.words for p in parts))


def _part(q: str, start: int, end: int) -> QueryPart:
    text = q[start:end].strip()
    if not is_word(text.replace("lemma:", "")):
        if "*" in text:
            raise QuerySyntaxError("A * needs letters beside it.", q, q.index("*", start))
        if text != q.strip():
            raise QuerySyntaxError("A word is missing.", q, start)
    nodes: list[Node] = []
    for found in _WORD.finditer(q, start, end):
        for node in _word(found):
            if isinstance(node, PlainText) and nodes and isinstance(nodes[-1], PlainText):
                nodes[-1] = PlainText(f"{nodes[-1].text} {node.text}")
            else:
                nodes.append(node)
    if len(nodes) > 1 and isinstance(nodes[-1], PlainText) and not is_word(nodes[-1].text):
        nodes.pop()
    if all(isinstance(node, PlainText) for node in nodes):
        return QueryPart(PlainText(text), text)
    return QueryPart(
        nodes[0] if len(nodes) == 1 else TokenSequence(tuple(nodes)), text.replace("lemma:", "")
    )


def _word(found: re.Match[str]) -> list[Node]:
    """The word, and any punctuation after it."""
    special = _SPECIAL.fullmatch(found[0].translate(_NARROW).replace(".*", "*"))
    if not special or not (special["prefix"] or "*" in special["value"]):
        return [PlainText(found[0])]
    marks = [PlainText(special["marks"])] if special["marks"] else []
    if not special["value"].strip("*"):
        return [AllTests(), *marks]
    attribute = "lemma" if special["prefix"] == "lemma:" else "word"
    value = _starred(special["value"], found.string, found.start())
    return [AttributeTest(attribute, value), *marks]


def _linked(q: str, start: int, end: int, *, is_negated: bool) -> LinkCondition:
    text = q[start:end].strip()
    if text in ("?", "？"):
        return LinkCondition(None, not is_negated)
    translations = []
    for name in _BETWEEN_TRANSLATIONS.split(q[start:end].translate(_NARROW)):
        if not (is_word(name) or "*" in name):
            raise QuerySyntaxError("Name a translation, or ? for no link found.", q, start)
        translations.append(_starred(name.strip(), q, start))
        start += len(name) + 1
    return LinkCondition(tuple(translations), is_negated, words=text)


def _starred(text: str, q: str, at: int) -> Value:
    pieces = tuple(re.split(r"\*+", text))
    if len(pieces) > MAX_STARS + 1:
        raise QuerySyntaxError("A word can have %(most)s stars at most.", q, at, most=MAX_STARS)
    return Value((pieces,))
