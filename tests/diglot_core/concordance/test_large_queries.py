"""However deep or long a query is, both engines give the same answer or the same refusal."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from diglot_core.index import fields
from diglot_core.index.engines import elastic_bodies, query
from diglot_core.index.engines.base import EngineRequest, Facet
from diglot_core.index.engines.elastic_bodies import search_body
from diglot_core.index.engines.query import AllOf, AnyOf, Prefix, Terms
from diglot_core.model.errors import QueryError
from diglot_core.model.schemas import MAX_QUERY
from tests.support import on_engine, search

# Elasticsearch's lowest defaults. The tests' OpenSearch does not limit depth.
MAX_DEPTH, MOST_CLAUSES = 20, 1024
COMPOUND = {"bool", "dis_max", "constant_score"}
LEAVES = {"terms", "match_phrase", "prefix", "wildcard", "match_all", "match_none"}

WORDS = ['"в"', '"и"', '"дом"', '"д.*"', '".*и"', '"в|мир"', "[]", '[pos="NOUN"]']
TESTS = ['lc="в"', 'lc="и"', 'lc!="и"', 'lc="д.*"', 'pos="NOUN"']
LETTERS = ["дом", "ab", "图书馆茶", "𠮷茶𪚥я𠔻", "㍿㌖ﷺ", "стали", "а-", "ﬃ\u0301ß"]


@st.composite
def nested(draw, leaves, wrappers, outside="{}"):
    """Wrapped again and again, for as long as it fits."""
    text = draw(st.sampled_from(leaves))
    layers = st.tuples(st.sampled_from(wrappers), st.sampled_from(leaves))
    for wrapper, leaf in draw(st.lists(layers, min_size=12, max_size=40)):
        if len(outside.format(wrapped := wrapper.format(text, leaf))) <= MAX_QUERY:
            text = wrapped
    return outside.format(text)


@st.composite
def long_words(draw):
    letters = st.sampled_from(draw(st.sampled_from(LETTERS)))
    count, joint = draw(st.integers(1, 5)), draw(st.sampled_from(["*", " ", " & ", "|", ""]))
    size = draw(st.integers(1, 180 // count))
    text = joint.join(draw(st.text(letters, min_size=size, max_size=size)) for _ in range(count))
    return draw(st.sampled_from(["{}", "*{}", "={}", "дом -> {}"])).format(text)[:MAX_QUERY]


ROWS = ["({0}|{1})", "({1}|{1}{0})", "({0}{1}|{1})", "({0}{1})", "({0})?{1}", "({0}){{1,2}}"]
LOGIC = ["!{0}", "!({0})", "({0}|{1})", "({0}&{1})", "({1}|{1}&{0})", "!({1}|{0})"]
queries = st.one_of(
    st.tuples(nested(WORDS, ROWS), st.just("cql")),
    st.tuples(nested(WORDS, ROWS, '"茶" within {}'), st.just("cql")),
    st.tuples(nested(TESTS, LOGIC, "[{}]"), st.just("cql")),
    st.tuples(long_words(), st.just("simple")),
)
DEEPEST = '("и"|"в"' * 19 + '"дом"' + ")" * 19


@pytest.fixture(scope="module")
def served(embedded, server_url):
    return on_engine(embedded, server_url)


def depth_and_clauses(body):
    if not isinstance(body, dict | list):
        return 0, 0
    if isinstance(body, dict) and body.keys() & LEAVES:
        return 1, 1
    inner = [*map(depth_and_clauses, body.values() if isinstance(body, dict) else body), (0, 0)]
    is_compound = isinstance(body, dict) and bool(body.keys() & COMPOUND)
    return is_compound + max(depth for depth, _ in inner), sum(clauses for _, clauses in inner)


def outcome(corpus, q, mode):
    try:
        return search(corpus, q, mode=mode, limit=1000)
    except QueryError as error:
        return str(error)


@settings(max_examples=60)
@given(queries)
@example((DEEPEST, "cql"))
@example(("[" + "!(" * 16 + 'lemma="дом"' + ")" * 16 + "]", "cql"))
@example(('"' + "|".join(f"{chr(0x430 + n % 32)}.*" for n in range(49)) + '"', "cql"))
@example(
    ("*".join("".join(map(chr, range(n, n + 3800, 100))) for n in range(20000, 20005)), "simple")
)
@example(("".join(map(chr, range(0x4E00, 0x4E00 + MAX_QUERY))), "simple"))
def test_both_engines_answer_alike_within_a_servers_limits(embedded, served, asked):
    def checked(request):
        depth, clauses = depth_and_clauses(search_body(request)["query"])
        assert (depth <= MAX_DEPTH, clauses <= MOST_CLAUSES) == (True, True)
        return type(served.engine).search(served.engine, request)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(served.engine, "search", checked)
        assert outcome(served, *asked) == outcome(embedded, *asked)


leaves = st.sampled_from(
    [
        AllOf(),
        AnyOf(()),
        *(Terms(fields.WORDS[0], terms) for terms in [(), ("дом",), ("в", "и"), ("мир",)]),
        Terms(fields.WORDS[1], ("茶",)),
        Prefix(fields.WORDS[0], "к"),
    ]
)


def joined(parts):
    some = st.lists(parts, max_size=3).map(tuple)
    return st.builds(AnyOf, some) | st.builds(AllOf, some, some)


@given(st.recursive(leaves, joined))
def test_a_simplified_query_matches_the_same_pairs(embedded, tree):
    plain, simple = (EngineRequest(each, limit=1000) for each in (tree, query.simplified(tree)))
    assert embedded.engine.search(simple) == embedded.engine.search(plain)


def test_sixteen_negations_cancel_out(seeded):
    deep = search(seeded, "[" + "!(" * 16 + 'word="дом"' + ")" * 16 + "]")
    assert deep.total == search(seeded, '[word="дом"]').total > 0


@pytest.mark.parametrize("q", ["[" + "!" * 21 + 'lc="в"]', "(" * 21 + '"в"' + ")" * 21])
def test_past_the_limit_the_message_states_it(seeded, q):
    with pytest.raises(QueryError, match=r"20 of the sign . at most"):
        search(seeded, q, mode="cql")


@pytest.mark.parametrize("prefixes", [("",), ("дом", "к")])
def test_a_facet_with_more_terms_than_one_aggregation_gives(
    embedded, served, monkeypatch, prefixes
):
    monkeypatch.setattr(elastic_bodies, "_MAX_TERMS", 4)
    request = EngineRequest(AllOf(), facets=[Facet(fields.TRANSLATIONS[0], prefixes)])
    reply = served.engine.search(request)
    assert reply == embedded.engine.search(request)
    assert len(reply.facets[0]) > 4


def test_more_terms_and_longer_prefixes_than_a_server_takes_at_once(embedded, served):
    terms = ("дом", *map(str, range(70_000)), "мир")
    prefixes = ("дом", *(f"{n}".ljust(100, "-") for n in range(12)), "мир")
    request = EngineRequest(
        Terms(fields.WORDS[0], terms), facets=[Facet(fields.WORDS[0], prefixes)]
    )
    reply = served.engine.search(request)
    assert reply == embedded.engine.search(request)
    assert {"дом", "мир"} <= reply.facets[0].keys()
