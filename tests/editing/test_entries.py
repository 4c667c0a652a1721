import random

import pytest

from corpus.editing import history
from corpus.editing.curation import Verdict
from corpus.editing.demand import Demand
from corpus.editing.entries import EntryEditor
from corpus.editing.log import Log
from corpus.editing.pairs import PairEditor
from corpus.editing.policy import set_policy
from corpus.editing.progress import cohens_kappa, scoring
from corpus.editing.queue import Task, next_task
from corpus.errors import ConflictError, ForbiddenError, InputError
from corpus.exports.dictionary import definitions
from corpus.lookup.glosses import glosses
from corpus.types import Tier
from tests.editors import FIRST, REVIEWER, SECOND, add_accounts, entry, stored_pairs
from tests.support import all_hits, search
from tests.synthetic import publish, random_pairs

AT_FIRST = {"房子": ("sure", 3), "房屋": ("sure", 2), "远": ("possible", 1)}


def house(corpus, editor=FIRST):
    return EntryEditor(corpus, editor, "ru", "Дом")


def test_verdicts_hold_in_every_kind_of_query_with_no_reindex(on_each_engine):
    corpus = on_each_engine
    assert entry(corpus, "дом") == AT_FIRST
    glosses(corpus, corpus.languages(), 0, ["дом"])
    checkpoint = corpus.engine.checkpoint()
    house(corpus).rule("远", Verdict.WRONG, "", 0)
    house(corpus).rule("房屋", Verdict.VARIANT, "房子", 0)
    house(corpus).rule("房子", Verdict.POSSIBLE, "", 0)
    house(corpus).rule("住宅", Verdict.SURE, "", 0)
    house(corpus).annotate("A building.", "", 0)
    assert entry(corpus, "дома") == {"住宅": ("sure", 0), "房子": ("possible", 4)}
    assert search(corpus, "дом").usage == "A building."
    for q in "дом", '[word="дом"]':
        assert entry(corpus, q)["房子"] == ("possible", 4)
        *linked, wrong = all_hits(corpus, q, 2)
        assert [hit.tier for hit in linked] == ["possible"] * 4
        assert (wrong.tier, wrong.translation.spans, wrong.translation.attached) == (
            "unlinked",
            [],
            [],
        )
    assert all(each.checked for each in search(corpus, "дом").translations)
    assert glosses(corpus, corpus.languages(), 0, ["дом"])[0].translations[0].text == "住宅"
    exported = definitions(corpus, 0, corpus.store.documents())
    assert [d.translation for d in exported if d.headword == "дом"] == search(
        corpus, "дом"
    ).translations
    assert corpus.engine.checkpoint() == checkpoint


def test_counts_and_order_hold_under_any_verdicts(on_each_engine):
    corpus, chance = on_each_engine, random.Random(1)
    publish(corpus, random_pairs(1, 120), "seeded")
    corpus.index.catch_up()
    for headword in "стать", "сталь", "ключ":
        texts = list(entry(corpus, headword, headword=headword))
        for text in texts[1:]:
            verdict = chance.choice(list(Verdict))
            EntryEditor(corpus, FIRST, "ru", headword).rule(text, verdict, texts[0], 0)
    for q in "стали", "ключ", '[word="стали"]':
        assert entry(corpus, q)
        tiers = [hit.tier for hit in all_hits(corpus, q, 7)]
        assert tiers == sorted(tiers, key=list(Tier).index)


def test_pinning_and_hiding(on_each_engine):
    corpus = on_each_engine
    last = [hit.id for hit in search(corpus, "дом").hits if hit.tier == "sure"][-1]
    house(corpus).pin(last, True, 0)
    assert search(corpus, "дом").hits[0].id == last
    hidden = PairEditor(corpus, FIRST.name).hide(stored_pairs(corpus)[0].id, True)
    for q in "дом", '[word="дом"]':
        assert (search(corpus, q).total, entry(corpus, q)["房子"][1]) == (4, 2)
    history.undo(corpus, FIRST, hidden)
    assert entry(corpus, "дом") == AT_FIRST


def test_conflicts_and_undoing(small):
    first = house(small).rule("远", Verdict.WRONG, "", 0)
    with pytest.raises(ConflictError, match=r"editor1 changed this .* verdict: wrong") as shown:
        house(small, SECOND).rule("远", Verdict.SURE, "", 0)
    second = house(small, SECOND).rule("远", Verdict.SURE, "", int(shown.value.version))
    with pytest.raises(ConflictError, match="editor2"):
        history.undo(small, FIRST, first)
    with pytest.raises(ForbiddenError):
        history.undo(small, FIRST, second)
    history.undo(small, REVIEWER, second)
    assert "远" not in entry(small, "дом")
    history.undo(small, FIRST, first)
    assert entry(small, "дом") == AT_FIRST


def test_merges_make_no_ring(small):
    house(small).rule("房屋", Verdict.VARIANT, "房子", 0)
    with pytest.raises(InputError, match="itself"):
        house(small).rule("房子", Verdict.VARIANT, "房屋", 0)


def test_double_scoring_is_blind_and_a_reviewer_settles_it(small):
    add_accounts(small, FIRST)
    database, demand = small.store.database, Demand()
    set_policy(database, double_scoring=True)
    for _ in range(5):
        demand.count("ru дом")
    demand.save(database)
    assert next_task(small, FIRST.name) == Task("ru", "дом", "远")
    house(small).score("远", 0)
    assert entry(small, "дом") == AT_FIRST
    assert next_task(small, FIRST.name) == Task("ru", "дом", "房子")
    assert next_task(small, SECOND.name) == Task("ru", "дом", "远")
    with database.reading() as connection:
        assert history.history(Log(connection), SECOND.name)[0].fields == {"is_sealed": True}
    with pytest.raises(ConflictError):
        house(small).score("远", 0)
    house(small, SECOND).score("远", 1)
    for editor in FIRST, SECOND:
        house(small, editor).score("房屋", 1)
    assert entry(small, "дом") == AT_FIRST | {"房屋": ("possible", 2)}
    progress = scoring(small.curations.refreshed())
    assert (progress.doubles, len(progress.disputes)) == ([(0, 1), (1, 1)], 1)
    with pytest.raises(ForbiddenError):
        house(small).rule("远", Verdict.WRONG, "", 0)
    house(small, REVIEWER).rule("远", Verdict.WRONG, "", 0)
    assert "远" not in entry(small, "дом")
    assert not scoring(small.curations.refreshed()).disputes


def test_kappa():
    # They agree on 35 of 50, and would on 25 by chance.
    doubles = [(2, 2)] * 20 + [(2, 0)] * 5 + [(0, 2)] * 10 + [(0, 0)] * 15
    assert cohens_kappa(doubles) == pytest.approx(0.4)
    assert cohens_kappa([]) is cohens_kappa([(1, 1)]) is None
