import random
from collections import defaultdict

import pytest

from diglot_core.dictionary.glosses import glosses
from diglot_core.editing import history
from diglot_core.editing.entries import EntryEditor
from diglot_core.editing.links import Lemma, marks_of
from diglot_core.editing.pairs import PairEditor
from diglot_core.editing.progress import cohens_kappa, scoring
from diglot_core.editing.queue import ScoringTask, next_task
from diglot_core.exports import dictionary
from diglot_core.exports.dictionary import definitions
from diglot_core.model.errors import ConflictError, ForbiddenError, InputError
from diglot_core.model.pairs import Tier
from diglot_core.model.saved import Effect, Saved
from diglot_core.store.edits.entries import Note, Verdict
from diglot_core.store.edits.log import EditLog
from diglot_core.store.lookup_counts import LookupCounter
from diglot_core.store.policy import set_policy
from tests.editors import (
    FIRST,
    REVIEWER,
    SECOND,
    add_accounts,
    entry,
    id_of,
    link,
    linked,
    stored_pairs,
)
from tests.support import all_hits, search, without_senses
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
    assert [d.translation for d in exported if d.headword == "дом"] == without_senses(
        search(corpus, "дом")
    )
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
    hidden = PairEditor(corpus, FIRST.name).hide(stored_pairs(corpus)[0].id, True).edit
    for q in "дом", '[word="дом"]':
        assert (search(corpus, q).total, entry(corpus, q)["房子"][1]) == (4, 2)
    history.undo(corpus, FIRST, hidden)
    assert entry(corpus, "дом") == AT_FIRST


def test_conflicts_and_undoing(small):
    first = house(small).rule("远", Verdict.WRONG, "", 0).edit
    with pytest.raises(ConflictError, match=r"editor1 gave a verdict .*: wrong") as shown:
        house(small, SECOND).rule("远", Verdict.SURE, "", 0)
    second = house(small, SECOND).rule("远", Verdict.SURE, "", int(shown.value.offer.seen)).edit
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
    database, lookups = small.store.database, LookupCounter()
    set_policy(database, double_scoring=True)
    for _ in range(5):
        lookups.count("ru дом")
    lookups.save(database)
    assert next_task(small, FIRST.name) == ScoringTask("ru", "дом", "远")
    house(small).score("远", 0)
    assert entry(small, "дом") == AT_FIRST
    assert next_task(small, FIRST.name) == ScoringTask("ru", "дом", "房子")
    assert next_task(small, SECOND.name) == ScoringTask("ru", "дом", "远")
    with database.reading() as connection:
        assert history.history(EditLog(connection), SECOND.name)[0].fields == {"is_sealed": True}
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


def test_an_undo_compares_edits_and_not_their_values(small):
    first = house(small).rule("远", Verdict.SURE, "", 0).edit
    second = house(small, SECOND).rule("远", Verdict.WRONG, "", first).edit
    house(small, REVIEWER).rule("远", Verdict.SURE, "", second)
    with pytest.raises(ConflictError, match="reviewer"):
        history.undo(small, FIRST, first)
    assert entry(small, "дом")["远"] == ("sure", 1)


def test_a_verdict_changes_the_page_that_it_was_given_on(small):
    rows = [("Это моя вина.", "这 是 我 的 错。", (2, 4)), ("Он пьёт вино.", "他 喝 酒。", (2, 2))]
    publish(small, [linked(*row) for row in rows], "wine")
    bottle = linked("Бутылка вина.", "一瓶 酒。", (1, 1))
    publish(small, [bottle], "bottle")
    small.index.catch_up()
    fault = id_of(small, "Это моя вина.")
    link(small, fault, *marks_of(linked(*rows[0])), lemmas=[Lemma(0, 8, "вина")])
    assert (search(small, "вина").entry, set(entry(small, "вина"))) == ("вина", {"错"})
    EntryEditor(small, FIRST, "ru", "вина").rule("错", Verdict.WRONG, "", 0)
    assert entry(small, "вина") == {}
    assert entry(small, "вина", headword="вино") == {"酒": ("sure", 2)}
    assert entry(small, "вино") == {"酒": ("sure", 2)}


def test_an_edit_that_names_a_form_is_of_its_headword(small):
    EntryEditor(small, FIRST, "ru", "домами").rule("远", Verdict.WRONG, "", 0)
    assert "远" not in entry(small, "дом")


def test_the_export_and_the_site_agree_row_for_row(small, monkeypatch):
    road = publish(
        small, [linked("У железной дороги дом.", "铁路 边 的 家。", (1, 0), (2, 0), (3, 3))], "road"
    )
    small.index.catch_up()
    for headword, translation in ("железная дорога", "铁道"), ("далеко", "遥远"), ("ёлка", "枞树"):
        EntryEditor(small, FIRST, "ru", headword).rule(translation, Verdict.SURE, "", 0)
    house(small).rule("房屋", Verdict.VARIANT, "房子", 0)
    assert entry(small, "ёлки") == {"枞树": ("sure", 0)}
    for documents, only in (small.store.documents(), ""), ([small.store.document(road)], road):
        rows = defaultdict(list)
        for each in definitions(small, 0, documents):
            rows[each.headword].append(each.translation)
        assert "железная дорога" in rows
        assert only or {"далеко", "ёлка"} <= rows.keys()
        assert rows == {
            q: without_senses(search(small, q, headword=q, document=only)) for q in rows
        }
    monkeypatch.setattr(dictionary, "_PARALLEL_FROM", 1)
    monkeypatch.setattr(dictionary, "_BATCH", 2)
    in_processes = definitions(small, 0, documents, parallel=True)
    assert list(in_processes) == list(definitions(small, 0, documents))


def test_writes_that_change_nothing_say_so(small):
    first = house(small).rule("住宅", Verdict.SURE, "", 0)
    assert house(small, SECOND).rule("住宅", Verdict.SURE, "", 0) == Saved(
        first.edit, changed=False
    )
    house(small).rule("住宅", None, "", first.edit)
    assert not house(small).rule("住宅", None, "", 0).changed
    assert house(small).rule("住宅", Verdict.SURE, "", 0).changed
    assert not house(small).annotate("", "", 0).changed
    assert not house(small).pin(stored_pairs(small)[0].id, False, 0).changed


def test_a_verdict_that_comes_from_scores_says_why_it_stays(small):
    score = house(small).score("远", 2).edit
    with pytest.raises(InputError, match="scores"):
        house(small, SECOND).rule("远", None, "", score)
    with pytest.raises(ConflictError, match="editor1"):
        house(small, SECOND).rule("远", Verdict.WRONG, "", 0)
    wrong = house(small, SECOND).rule("远", Verdict.WRONG, "", score).edit
    assert house(small, SECOND).rule("远", None, "", wrong).effects == (Effect.SCORES_DECIDE,)


def test_scores_stand_once_both_editors_can_see_them(small):
    add_accounts(small, FIRST)
    set_policy(small.store.database, double_scoring=True)
    history.undo(small, FIRST, house(small).score("远", 2).edit)
    house(small).score("远", 0)
    second = house(small, SECOND).score("远", 1).edit
    for editor in SECOND, REVIEWER:
        with pytest.raises(ForbiddenError):
            history.undo(small, editor, second)
    progress = scoring(small.curations.refreshed())
    assert (progress.doubles, len(progress.disputes)) == ([(0, 1)], 1)


def test_merging_two_spellings_of_one_word_chooses_how_it_is_written(small):
    publish(small, [linked("Нёбо.", "天。", (0, 0))], "sky")
    small.index.catch_up()
    assert entry(small, "天") == {"нёбо": ("sure", 1)}
    merged = EntryEditor(small, FIRST, "zh", "天").rule("нёбо", Verdict.VARIANT, "небо", 0)
    assert entry(small, "天") == {"небо": ("sure", 1)}
    history.undo(small, FIRST, merged.edit)
    assert entry(small, "天") == {"нёбо": ("sure", 1)}


def test_a_note_from_an_older_page_loses_neither_editors_words(small):
    first = house(small).annotate("A building.", "", 0).edit
    house(small).annotate("A large building.", "", first)
    house(small, SECOND).annotate("A building.", "dom", first)
    assert small.curations.refreshed().by_topic["ru дом"].note == Note("A large building.", "dom")
    with pytest.raises(ConflictError) as conflict:
        house(small, SECOND).annotate("A building, or a home.", "", first)
    assert conflict.value.offer.fields == {"usage": "A large building, or a home.", "pinyin": "dom"}


def test_kappa():
    # They agree on 35 of 50, and would on 25 by chance.
    doubles = [(2, 2)] * 20 + [(2, 0)] * 5 + [(0, 2)] * 10 + [(0, 0)] * 15
    assert cohens_kappa(doubles) == pytest.approx(0.4)
    assert cohens_kappa([]) is cohens_kappa([(1, 1)]) is None
