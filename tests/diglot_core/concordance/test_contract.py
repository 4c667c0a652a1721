"""Every kind of query, on both engines, against a scan that knows no index."""

import re
from collections import Counter
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from diglot_core.languages import languages
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import MAX_QUERY
from tests.support import all_hits, marked, search
from tests.synthetic import LANGS

LANGUAGES = languages(LANGS)
LEMMAS = ["дом", "ключ", "сталь", "стать", "книга", "в", "и", "мир"]
CHINESE = ["家", "茶", "书", "图书", "的", "世界", "𠮷"]
FILTERS = [
    ({}, {"first", "second", "third"}),
    ({"author": "чехов"}, {"first", "second"}),
    ({"translator": "Ли", "genre": "fiction"}, {"third"}),
    ({"year": "1890"}, {"first"}),
    ({"year": "1891.."}, {"second"}),
    ({"original": "zh"}, {"third"}),
    ({"document": "second"}, {"second"}),
    ({"document": "first|third"}, {"first", "third"}),
    ({"author": "(none)", "year": "(none)"}, {"third"}),
    ({"genre": "verse"}, set()),
]
VALUES = [
    {
        "word": ["дома", "Ребёнок", "д.*", ".*и", "к.+[аи]", "ста(ль|ли)", "в|и", ",", "\\w{3}"],
        "lemma": [*LEMMAS, "ст.*ь", "!"],
        "pos": ["NOUN", "VERB", "ADP|CCONJ", "PUNCT"],
        "tag": ["gent", "plur", "nomn|accs"],
    },
    {"word": ["圖書館", "图.*", ".*茶", "..", "𠮷"], "lemma": CHINESE, "pos": ["NOUN", "PART"]},
]
few = settings(max_examples=15)
filters, lemmas, chinese = map(st.sampled_from, (FILTERS, LEMMAS, CHINESE))


def keys(side, token, text, attribute):
    fold = LANGUAGES[side].fold
    named = {"word": [fold(text.form(token))], "lemma": [fold(token.lemma)], "pos": [token.pos]}
    return named.get(attribute) or token.grammar.split()


@st.composite
def token_tests(draw, side):
    """As CQL, and as a function."""
    attribute = draw(st.sampled_from(list(VALUES[side])))
    value, negated = draw(st.sampled_from(VALUES[side][attribute])), draw(st.integers(0, 4)) == 4
    wanted = re.compile(LANGUAGES[side].fold(value), re.IGNORECASE)

    def holds(text, token):
        return any(map(wanted.fullmatch, keys(side, token, text, attribute))) != negated

    written = f'{attribute}{"!=" if negated else "="}"{value}"'
    if draw(st.integers(0, 3)) < 3:
        return written, holds
    (more, also), (sign, join) = (
        draw(token_tests(side)),
        draw(st.sampled_from([("&", all), ("|", any)])),
    )
    return f"({written} {sign} {more})", lambda *at: join([holds(*at), also(*at)])


@st.composite
def rows(draw, side):
    repeats = st.sampled_from([("", 1, 1), ("", 1, 1), ("?", 0, 1), ("{0,2}", 0, 2), ("{2}", 2, 2)])
    anything = st.just(("", lambda *_: True))
    steps = draw(st.lists(st.tuples(token_tests(side) | anything, repeats), max_size=2))
    steps.insert(draw(st.integers(0, len(steps))), (draw(token_tests(side)), ("", 1, 1)))
    written = " ".join(f"[{test}]{sign}" for (test, _), (sign, _, _) in steps)
    lengths = product(*(range(least, most + 1) for _, (_, least, most) in steps))
    tests = [holds for (_, holds), _ in steps]
    spelled = [[t for t, n in zip(tests, each, strict=True) for _ in range(n)] for each in lengths]
    return written, sorted(spelled, key=len, reverse=True)


def runs(text, spelled):
    """The longest match at each place, from left to right."""
    spans, at, tokens = [], 0, text.tokens
    while at < len(tokens):
        fitting = (
            len(tests)
            for tests in spelled
            if at + len(tests) <= len(tokens)
            and all(holds(text, token) for holds, token in zip(tests, tokens[at:], strict=False))
        )
        if length := next(fitting, 0):
            spans.append((tokens[at].start, tokens[at + length - 1].end))
        at += length or 1
    return spans


def check(corpus, q, expected, **parameters):
    """The hits are these pairs with these spans, and each count opens that many of them."""
    results, hits = search(corpus, q, **parameters), all_hits(corpus, q, limit=90, **parameters)
    expected = {key: spans for key, spans in expected.items() if spans}
    assert {hit.id: hit.match.spans for hit in hits} == expected
    assert (results.total, len(hits), results.exact) == (len(expected), len(expected), True)
    tiers = [list(Tier).index(hit.tier) for hit in hits]
    assert tiers == sorted(tiers)
    for translation in results.translations[:2]:
        narrowed = search(corpus, q, translation=translation.text, limit=0, **parameters)
        assert narrowed.total == translation.count


def within(pairs, titles):
    return [stored for stored in pairs if stored.document.metadata.title in titles]


def words(text):
    return [token for token in text.tokens if token.is_word]


def spans_of(text, lemma):
    return [(token.start, token.end) for token in text.tokens if token.lemma == lemma]


@settings(max_examples=40)
@given(st.data(), st.sampled_from([0, 0, 1]), filters)
def test_cql(seeded, pairs, data, side, chosen):
    q, spelled = data.draw(rows(side))
    expected = {s.id: runs(s.pair.sides[side], spelled) for s in within(pairs, chosen[1])}
    check(seeded, q, expected, mode="cql", side=LANGS[side], **chosen[0])


@few
@given(rows(0), rows(1))
def test_cql_on_both_sides(seeded, pairs, here, there):
    q = f"{here[0]} within zh: {there[0]}"
    assume(len(q) <= MAX_QUERY)
    having = [s for s in pairs if runs(s.pair.sides[1], there[1])]
    expected = {s.id: runs(s.pair.sides[0], here[1]) for s in having}
    check(seeded, q, expected, mode="cql", side="ru")


@pytest.mark.parametrize(
    "q", ["=дома", "=Ребенок", "дом*", "*и", "к*и*", "=в * к*", "ст* =и", "=圖書館", "图*", "*茶"]
)
def test_forms_and_wildcards(seeded, pairs, q):
    side = int(bool(LANGUAGES[1].script.search(q)))
    fold = LANGUAGES[side].fold
    wanted = [re.compile(fold(word).lstrip("=").replace("*", ".*")) for word in q.split()]
    tests = [lambda text, t, w=w: t.is_word and w.fullmatch(fold(text.form(t))) for w in wanted]
    texts = {s.id: s.pair.sides[side] for s in pairs}
    expected = {key: runs(t, [tests]) for key, t in texts.items()}
    assert any(expected.values())
    check(seeded, q, expected)


@few
@given(lemmas, lemmas, st.integers(1, 4), filters)
def test_near(seeded, pairs, first, second, distance, chosen):
    def close(row):
        others = [n for n, token in enumerate(row) if token.lemma == second]
        return [
            (token.start, token.end)
            for n, token in enumerate(row)
            if token.lemma == first and any(0 < abs(n - m) <= distance for m in others)
        ]

    expected = {s.id: close(words(s.pair.sides[0])) for s in within(pairs, chosen[1])}
    check(seeded, f"lemma:{first} ~{distance} lemma:{second}", expected, **chosen[0])


@few
@given(lemmas, chinese, filters)
def test_both_sides(seeded, pairs, lemma, other, chosen):
    fold = LANGUAGES[1].fold
    having = [s for s in within(pairs, chosen[1]) if other in fold(s.pair.sides[1].text)]
    expected = {s.id: spans_of(s.pair.sides[0], lemma) for s in having}
    check(seeded, f"lemma:{lemma} & {other}", expected, **chosen[0])
    hits = all_hits(seeded, f"{other} & lemma:{lemma}", **chosen[0])
    assert {hit.id: hit.translation.text for hit in hits}.keys() == {
        key for key, spans in expected.items() if spans
    }


def linked_to(pair, wanted):
    """For each Russian token that is wanted, its span and what it is linked to, if anything."""
    russian, other = pair.sides
    for number, token in enumerate(russian.tokens):
        if wanted(russian, token):
            links = [k for k in pair.links if k.left == number and not k.role]
            links = [link for link in links if other.tokens[link.right].is_word]
            best = max(links, key=lambda k: k.probability / 2 + k.similarity, default=None)
            name = best and ("茶" if best.parts[1] else other.tokens[best.right].lemma)
            yield (token.start, token.end), name


@few
@given(st.sampled_from(["lemma:дом", "lemma:книга", "=ключи", "=стали"]), chinese, filters)
def test_links_and_the_list_that_follows_the_filters(seeded, pairs, head, name, chosen):
    def wanted(text, token):
        return head in (f"lemma:{token.lemma}", f"={text.form(token)}")

    found = {s.id: dict(linked_to(s.pair, wanted)) for s in within(pairs, chosen[1])}
    rendered = {key: [s for s in each if each[s] == name] for key, each in found.items()}
    others = {key: [s for s in each if each[s] != name] for key, each in found.items()}
    listed = {t.text for t in search(seeded, head).translations}  # which leaves out stray links
    unlinked = {key: [s for s in each if each[s] not in listed] for key, each in found.items()}
    check(seeded, f"{head} -> {name}", rendered, **chosen[0])
    if search(seeded, f"{head} -> {name}").total:
        check(seeded, f"{head} !-> {name}", others, **chosen[0])
    else:
        with pytest.raises(QueryError, match="not among"):
            search(seeded, f"{head} !-> {name}")
    check(seeded, f"{head} -> ?", unlinked, **chosen[0])
    counts = Counter(name for each in found.values() for name in listed & set(each.values()))
    assert {t.text: t.count for t in search(seeded, head, **chosen[0]).translations} == counts


@pytest.mark.parametrize("q", ["дома", "ключи", "茶", "图书", "в доме"])
def test_plain_words_are_divided_by_links_and_by_filters(seeded, q):
    hits, listed = all_hits(seeded, q), search(seeded, q).translations

    def spans(q):
        return {(hit.id, span) for hit in all_hits(seeded, q) for span in hit.match.spans}

    assert {hit.id for hit in hits if hit.tier == Tier.UNLINKED} <= {
        i for i, _ in spans(f"{q} -> ?")
    }
    named, others = (spans(f"{q} {arrow} {listed[0].text}") for arrow in ("->", "!->"))
    assert (named | others, named & others) == (spans(q), set())
    assert search(seeded, f"{q} -> {listed[0].text}").translations[0].count == listed[0].count
    parts = [search(seeded, q, document=title) for title in FILTERS[0][1]]
    counts = sum((Counter({t.text: t.count for t in p.translations}) for p in parts), Counter())
    assert counts == {translation.text: translation.count for translation in listed}


@pytest.mark.parametrize("sort", ["left", "right", "left2", "right3"])
def test_sorting(seeded, sort):
    def context(hit):
        text, (start, end) = hit.match.text.replace("ё", "е"), hit.match.spans[0]
        beside = re.findall(r"\w+", text[:start] if "left" in sort else text[end:])
        return (beside[::-1] if "left" in sort else beside)[
            int(sort.strip("leftrigh") or 1) - 1 : 5
        ]

    hits = all_hits(seeded, "ключ", limit=17, sort=sort)
    assert list(map(context, hits)) == sorted(map(context, all_hits(seeded, "ключ")))
    assert len({hit.id for hit in hits}) == len(hits)
    assert search(seeded, "ключ", sort=sort, start=5, limit=9).hits == hits[5:14]


@pytest.mark.parametrize("q", ["дом* & 茶", "книга ~2 в", "书 !-> книга", '[tag="gent"] []? "и"'])
def test_engines_agree(embedded, seeded, q):
    results = search(seeded, q, limit=100, year="..1950")
    assert results.total
    assert results == search(embedded, q, limit=100, year="..1950")


def test_the_other_words_are_marked_apart(seeded):
    for hit in search(seeded, "lemma:мир ~1 =и & 世界").hits or pytest.fail("no hits"):
        assert set(marked(hit.match, "also")) == {"и"}
        assert "世界" in marked(hit.translation, "also") + marked(hit.translation)
