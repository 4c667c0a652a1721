"""Two editors, a reviewer and an operator work in any order, from pages of any age.

Every sentence and every correction has a word of its own, such as s3 or c7, on both sides. So the
checks can follow each through splits, merges and files without knowing how the product does it.
"""

import copy
import os
import re
from collections import Counter, defaultdict
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from diglot import Diglot
from diglot_core.editing.history import history_item
from diglot_core.editing.orphaned import orphaned_work
from diglot_core.exports.dictionary import definitions
from diglot_core.model.pairs import Metadata
from diglot_core.model.roles import AccountRole
from diglot_core.store.accounts import Account
from diglot_core.store.edits.log import EditLog
from diglot_core.store.policy import read_policy, set_policy
from indexer.pipeline import pipeline
from portal import create_app
from tests.editors import FIRST, SECOND, add_accounts, sign_in, stored_pairs

TEAM = FIRST, SECOND, Account("reviewer", AccountRole.ADMIN)
NOUNS = [("дом", "房子"), ("дом", "家"), ("дом", "房屋"), ("сад", "花园")]
SHOWN_AGAIN = "shown-again"

people = st.sampled_from([account.name for account in TEAM])
choices = st.integers(0, 11)
rarely = st.sampled_from([False, False, False, True])


def markers(*texts):
    return re.findall(r"[sc]\d+", " ".join(texts))


def sentence(number):
    russian, chinese = NOUNS[number % len(NOUNS)]
    return f"Вот {russian} s{number}.", f"这是{chinese} s{number}。"


def pick(items, choice):
    return items[choice % len(items)]


def view_of(sheet, marks=None):
    """All that a grid shows, in a form that does not depend on punctuation or offsets."""
    words = [re.findall(r"\w+", side["text"]) for side in sheet["sides"]]
    left, right = (side["text"] for side in sheet["sides"])
    marks = sheet["marks"] if marks is None else marks
    links = {(left[slice(*m["left"])], right[slice(*m["right"])], m["tier"]) for m in marks}
    return str(words), frozenset(links)


class Work(RuleBasedStateMachine):
    def __init__(self, folder, aligner, monkeypatch):
        super().__init__()
        self.folder, self.aligner, self.numbers = folder, copy.copy(aligner), count(6)
        monkeypatch.setattr(pipeline, "load_aligner", lambda *_: self.aligner)
        self.diglot = Diglot(folder / "corpus")
        self.corpus, self.database = self.diglot.corpus, self.diglot.corpus.store.database
        self.file = [sentence(number) for number in range(6)]
        self.title = "first"
        self.add()
        add_accounts(self.corpus, *TEAM)
        app = create_app(self.corpus.settings)
        app.testing = True
        self.app, self.visitor = app, app.test_client()
        self.clients = {account.name: app.test_client() for account in TEAM}
        for name, client in self.clients.items():
            assert sign_in(client, name).status_code == 200
        self.edits = []
        self.hidden = set()
        self.typed = set()
        self.witnesses = defaultdict(set)
        self.verdicts = defaultdict(list)
        self.is_private, self.saved = False, None
        self.pages = {}
        for name in self.clients:
            self.reload(name)

    def teardown(self):
        self.database.close()
        self.app.extensions["site"].corpus.store.database.close()

    def post(self, name, path, insists=False, **sent):
        """The reply if it was saved. An editor who insists saves again after a conflict."""
        reply = self.clients[name].post(f"/api/v1/{path}", json=sent)
        if insists and reply.status_code == 409 and (seen := reply.json.get("seen")):
            sent["seen"] = seen.split() if isinstance(sent["seen"], list) else seen
            reply = self.clients[name].post(f"/api/v1/{path}", json=sent)
            assert reply.status_code in (200, 400, 403), reply.json
        assert reply.status_code in (200, 400, 403, 404, 409), reply.json
        if reply.status_code == 200 and reply.json["changed"]:
            self.edits.append((name, reply.json["edit"]))
            return reply.json
        return None

    def add(self, *, replace=False):
        path = self.folder / "book.tsv"
        path.write_text("".join(f"{ru}\t{zh}\n" for ru, zh in [("ru", "zh"), *self.file]))
        details = Metadata(self.title, access="open")
        (report,) = self.diglot.add(path, metadata=details, replace=replace)
        self.expected = set(markers(*(ru for ru, _ in self.file)))
        return report.document

    def texts(self):
        return [[side.text for side in each.pair.sides] for each in stored_pairs(self.corpus)]

    def words(self):
        return {word for texts in self.texts() for word in markers(*texts)}

    def hidden_now(self):
        hidden = (each.pair for each in stored_pairs(self.corpus) if each.pair.is_hidden)
        return set(markers(*(side.text for pair in hidden for side in pair.sides)))

    # Editors

    @rule(name=people)
    def reload(self, name):
        client, sheets = self.clients[name], []
        for each in stored_pairs(self.corpus):
            sheet = client.get(f"/api/v1/pairs/{each.id}/links").json
            grid = client.get(f"/edit/links/{each.id}").text if each.pair.links_edit else ""
            review = dict(re.findall(r'name="(links|seen|digest)" value="(\w+)"', grid))
            sheets.append(sheet | {"review": review, "texts": [s["text"] for s in sheet["sides"]]})
        entry = client.get("/search?q=дом").text
        seen = re.search(r'name="headword" value="дом">\s*<input [^>]* value="(\d+)"', entry)
        self.pages[name] = {
            "sheets": sheets or self.pages[name]["sheets"],
            "seen": int(seen[1]) if seen else 0,
            "verdicts": copy.deepcopy(self.verdicts),
        }

    def sheets(self, name, choice, reloads, size=1):
        if reloads:
            self.reload(name)
        sheets = self.pages[name]["sheets"]
        return sheets[choice % len(sheets) :][:size]

    def reword(self, name, run, texts):
        ids, seen = [sheet["id"] for sheet in run], [sheet["version"] for sheet in run]
        return self.post(name, "pairs/sentences", True, pairs=ids, seen=seen, texts=texts)

    @rule(name=people, choice=choices, reloads=st.booleans())
    def correct(self, name, choice, reloads):
        run, word = self.sheets(name, choice, reloads), f"c{next(self.numbers)}"
        if self.reword(name, run, [[f"{text[:-1]} {word}{text[-1]}" for text in run[0]["texts"]]]):
            self.typed.add(word)

    @rule(name=people, choice=choices, reloads=st.booleans())
    def merge(self, name, choice, reloads):
        run = self.sheets(name, choice, reloads, 2)
        self.reword(name, run, [[" ".join(s["texts"][side] for s in run) for side in (0, 1)]])

    @rule(name=people, choice=choices, reloads=st.booleans(), shifts=rarely)
    def split(self, name, choice, reloads, shifts):
        self.sheets(name, choice, reloads)
        sheets = self.pages[name]["sheets"]
        if long := [n for n, sheet in enumerate(sheets) if ". " in sheet["texts"][0]]:
            run = sheets[pick(long, choice) :][: 1 + shifts]
            cut = (re.split(r"(?<=[.。]) ", text, maxsplit=1) for text in run[0]["texts"])
            heads, tails = zip(*cut, strict=True)
            for following in run[1:]:
                tails = [" ".join(both) for both in zip(tails, following["texts"], strict=True)]
            self.reword(name, run, [heads, tails])

    @rule(name=people, choice=choices, reloads=st.booleans(), shows=rarely)
    def hide(self, name, choice, reloads, shows):
        (sheet,) = self.sheets(name, choice, reloads)
        path = f"pairs/{sheet['id']}/hiding"
        if saved := self.post(name, path, hidden=not shows, seen=sheet["version"]):
            assert (SHOWN_AGAIN in saved["effects"]) == shows
            words = set(markers(*sheet["texts"]))
            self.hidden = self.hidden - words if shows else self.hidden | words

    @rule(name=people, choice=choices, reloads=st.booleans(), is_quick=rarely, tier=choices)
    def link(self, name, choice, reloads, is_quick, tier):
        (sheet,) = self.sheets(name, choice, reloads)
        left, right = (side["tokens"][1] for side in sheet["sides"])
        mark = {"left": left, "right": right, "tier": pick(["sure", "possible"], tier)}
        marks = [mark, *(each for each in sheet["marks"] if each["left"] != left)]
        sent = (
            {"marks": [mark], "only": {"side": 0, "span": left}} if is_quick else {"marks": marks}
        )
        self.post(name, f"pairs/{sheet['id']}/links", True, seen=sheet["version"], **sent)
        if not is_quick:
            self.witnesses[view_of(sheet, marks)].add(name)

    @rule(name=people, choice=choices, reloads=st.booleans(), disputes=rarely)
    def review(self, name, choice, reloads, disputes):
        self.sheets(name, choice, reloads)
        if linked := [sheet for sheet in self.pages[name]["sheets"] if sheet["review"]]:
            sheet, status = pick(linked, choice), "disputed" if disputes else "verified"
            path = f"pairs/{sheet['id']}/review"
            self.post(name, path, True, status=status, comment="Why.", **sheet["review"])
            self.witnesses[view_of(sheet)].add(name)

    @rule(name=people, choice=choices, verdict=st.sampled_from(["sure", "wrong", "variant", None]))
    def judge(self, name, choice, verdict):
        page, translation = self.pages[name], pick(["家", "房屋", "住宅"], choice)
        sent = {
            "translation": translation,
            "verdict": verdict,
            "into": "房子",
            "seen": page["seen"],
        }
        if saved := self.post(name, "entries/verdict", side="ru", headword="дом", **sent):
            standing = self.verdicts[translation][-1:]
            if standing and standing[0][1]:
                assert standing[0] in page["verdicts"][translation], "replaced unseen"
            self.verdicts[translation].append((saved["edit"], verdict))

    @precondition(lambda self: self.edits)
    @rule(choice=choices, by_reviewer=rarely)
    def undo(self, choice, by_reviewer):
        author, number = pick(self.edits[::-1], choice)
        before = self.words()
        if not (
            saved := self.post("reviewer" if by_reviewer else author, "edits/undo", edit=number)
        ):
            return
        with self.database.reading() as connection:
            done = history_item(EditLog(connection).get(number)).replacement
        own = set(markers(*(t for piece in done.after for t in piece.texts))) if done else set()
        own -= set(markers(*(t for piece in done.before for t in piece.texts))) if done else set()
        assert before - self.words() == own
        self.typed -= own
        self.expected -= own
        if SHOWN_AGAIN in saved["effects"]:
            self.hidden -= self.words() - self.hidden_now()
        for history in self.verdicts.values():
            numbers = [edit for edit, _ in history]
            if number in numbers:
                earlier = history[: numbers.index(number)]
                history.append((saved["edit"], earlier[-1][1] if earlier else None))

    @rule(is_on=st.booleans())
    def change_another_setting(self, is_on):
        self.post("reviewer", "policy", double_scoring=is_on, seen=0)

    # The operator

    @rule(way=st.sampled_from(["replace", "remove", "rename"]), exports=st.booleans(), at=choices)
    def bring_a_new_version(self, way, exports, at):
        old = self.corpus.store.documents()
        if exports and old:
            lines = "".join(self.diglot.export("tsv")).splitlines()[1:]
            self.file = [tuple(line.split("\t")[:2]) for line in lines]
        self.file.insert(at % 2 * len(self.file), sentence(next(self.numbers)))
        if way == "remove" and old:
            self.diglot.remove(old.pop().id)
        self.title = old[0].metadata.title if old and way == "replace" else f"book {len(self.file)}"
        added = self.add(replace=way == "replace")
        for document in (each for each in old if each.id != added.id):
            self.diglot.remove(document.id)

    @rule(realigns=st.booleans())
    def run_the_model(self, realigns):
        if realigns:
            self.aligner.signature = f"model {next(self.numbers)}"
            assert len(list(self.diglot.realign())) == 1
        self.diglot.update()

    @rule()
    def back_up(self):
        self.diglot.backup(self.folder / "backup")
        self.saved = copy.deepcopy((self.expected, self.verdicts))

    @precondition(lambda self: self.saved)
    @rule()
    def restore(self):
        self.diglot.restore(self.folder / "backup", force=True)
        self.expected, self.verdicts = copy.deepcopy(self.saved)

    @precondition(lambda self: len(self.edits) > 3)
    @rule()
    def make_private(self):
        set_policy(self.database, private=True)
        self.is_private = True

    # What holds after every step

    @invariant()
    def no_text_is_lost_or_doubled(self):
        left, right = (Counter(markers(*side)) for side in zip(*self.texts(), strict=True))
        assert left == right
        assert set(left.values()) == {1}
        assert {word for word in self.expected if word[0] == "s"} == {
            w for w in left if w[0] == "s"
        }

    @invariant()
    def work_is_in_force_or_listed(self):
        with self.database.reading() as connection:
            log = EditLog(connection)
            listed = [history_item(log.get(edit.id)).replacement for edit in orphaned_work(log)]
        to_redo = markers(*(t for done in listed if done for p in done.after for t in p.texts))
        assert self.typed <= {*self.words(), *to_redo}
        assert self.saved or not listed, "only a restore takes work out of force here"
        rulings = self.corpus.curations.refreshed().by_topic.get("ru дом")
        assert {
            key: ruling.verdict for key, ruling in (rulings.rulings if rulings else {}).items()
        } == {
            key: history[-1][1]
            for key, history in self.verdicts.items()
            if history and history[-1][1]
        }

    @invariant()
    def hidden_stays_hidden_and_private_stays_private(self):
        assert read_policy(self.database).private == self.is_private
        reader = self.clients[FIRST.name] if self.is_private else self.visitor
        if self.is_private:
            assert self.visitor.get("/api/v1/search?q=вот").status_code == 401
        (document,) = self.corpus.store.documents()
        hits = reader.get("/api/v1/search?q=вот&around=3&limit=100").json["hits"]
        pairs = reader.get(f"/api/v1/reading?document={document.id}").json["pairs"]
        texts = [hit["match"]["text"] for hit in (*hits, *pairs)]
        texts += [each["match"] for hit in hits for each in (*hit["before"], *hit["after"])]
        assert not self.hidden & set(markers(*texts))
        exported = reader.get("/api/v1/export?q=вот&format=tsv").text.splitlines()[1:]
        assert [markers(row.split("\t")[0]) for row in exported] == [
            markers(hit["match"]["text"]) for hit in hits
        ]
        assert {hit["id"] for hit in hits} == {pair["id"] for pair in pairs}

    @invariant()
    def gold_was_seen_by_two_people(self):
        client = self.clients[FIRST.name]
        gold = [
            markers(line.split("|||")[0]) for line in client.get("/edit/gold.txt").text.splitlines()
        ]
        for each in stored_pairs(self.corpus):
            if markers(each.pair.sides[0].text) in gold:
                sheet = client.get(f"/api/v1/pairs/{each.id}/links").json
                assert len(self.witnesses[view_of(sheet)]) > 1

    @invariant()
    def the_dictionarys_export_agrees_with_the_site(self):
        rows = definitions(self.corpus, 0, self.corpus.store.documents())
        exported = [each.translation for each in rows if each.headword == "дом"]
        listed = self.clients[FIRST.name].get("/api/v1/search?q=дом").json["translations"]
        assert [(t.text, t.tier, t.count) for t in exported] == [
            (t["text"], t["tier"], t["count"]) for t in listed
        ]


@pytest.mark.parametrize("store", ["sqlite", "postgresql"])
def test_nothing_is_lost_or_leaked(store, request, tmp_path_factory, aligner, monkeypatch):
    def start():
        if store == "postgresql":
            monkeypatch.setenv("DIGLOT_DATABASE_URL", request.getfixturevalue("new_database")())
        return Work(tmp_path_factory.mktemp("work"), aligner, monkeypatch)

    budget = settings(
        max_examples=int(os.environ.get("DIGLOT_TEST_EXAMPLES", 8)),
        stateful_step_count=40,
        phases=[Phase.generate],  # shrinking would take an hour
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(start, settings=budget)
