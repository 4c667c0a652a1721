"""A small corpus for editors to work on, made without the model, and clients that sign in."""

import re

from diglot_core.corpus import Corpus
from diglot_core.editing import reviews
from diglot_core.editing.links import LinkEdit
from diglot_core.editing.orphaned import orphaned_work
from diglot_core.editing.pairs import PairEditor
from diglot_core.editing.reviews import Review, Status
from diglot_core.exports.gold import gold_lines
from diglot_core.model.pairs import Link
from diglot_core.model.roles import AccountRole
from diglot_core.store.accounts import Account, Accounts
from diglot_core.store.edits.log import EditLog
from diglot_core.store.edits.rows import NamedPair
from diglot_core.store.packing import links_digest
from tests.support import all_hits, search
from tests.synthetic import pair_of, publish

PASSWORD = "a long test password"
FIRST, SECOND = (Account(name, AccountRole.EDITOR) for name in ("editor1", "editor2"))
REVIEWER = Account("reviewer", AccountRole.REVIEWER)


def linked(russian, chinese, *cells, similarity=0.9):
    return pair_of(russian, chinese, *(Link(i, j, 0.99, similarity) for i, j in cells))


PAIRS = [
    linked("Новый дом.", "新 房子。", (0, 0), (1, 1)),
    linked("Старый дом.", "旧 房子。", (0, 0), (1, 1)),
    linked("Дом и дом.", "房子 和 房屋。", (0, 0), (2, 2)),
    linked("Мой дом.", "我 的 房屋。", (0, 0), (1, 2)),
    linked("Дом далеко.", "家 很 远。", (0, 2), similarity=0.54),
    linked("Я пью чяй. Ты спишь.", "我 喝 茶。你 睡觉。", (1, 1), (2, 2), (5, 5)),
]


def small_corpus(settings):
    corpus = Corpus(settings)
    publish(corpus, PAIRS)
    corpus.index.catch_up()
    return corpus


def add_accounts(corpus, *accounts):
    for account in accounts:
        Accounts(corpus.store.database).add(account.name, account.role, PASSWORD)


def entry(corpus, q, **parameters):
    """Its translations, once it is shown that each count is that of the examples it opens."""
    found = search(corpus, q, **parameters).translations
    for each in found:
        assert len(all_hits(corpus, q, 2, translation=each.text, **parameters)) == each.count
    return {each.text: (each.tier, each.count) for each in found}


def stored_pairs(corpus):
    return [each for d in corpus.store.documents() for each in corpus.store.pairs_of(d)]


def texts_of(corpus):
    return [tuple(side.text for side in each.pair.sides) for each in stored_pairs(corpus)]


def seen(corpus, pair_id):
    return NamedPair(pair_id, corpus.store.pairs([pair_id])[0].pair).version


def id_of(corpus, text):
    return next(each.id for each in stored_pairs(corpus) if each.pair.sides[0].text == text)


def hidden_in(corpus):
    return [each.pair.sides[0].text for each in stored_pairs(corpus) if each.pair.is_hidden]


def link(corpus, pair_id, *marks, editor=FIRST, **more):
    linking = LinkEdit(list(marks), **more)
    return PairEditor(corpus, editor.name).link(pair_id, linking, seen(corpus, pair_id))


def reword(corpus, ids, *texts, editor=FIRST):
    return PairEditor(corpus, editor.name).reword(ids, texts, [seen(corpus, each) for each in ids])


def review(corpus, pair_id, editor=SECOND, status=Status.VERIFIED):
    """From a page that is up to date."""
    (stored,) = corpus.store.pairs([pair_id])
    with corpus.store.database.reading() as connection:
        last = reviews.linked_pair_of(EditLog(connection), stored).review_edit
    shown = reviews.ReviewedVersion(
        stored.pair.links_edit, last.id if last else 0, links_digest(stored.pair)
    )
    return reviews.review(corpus, editor, pair_id, Review(status, "Why."), shown)


def gold(corpus):
    return [line.strip() for line in gold_lines(corpus)]


def lost_in(corpus):
    with corpus.store.database.reading() as connection:
        return [edit.key.kind for edit in orphaned_work(EditLog(connection))]


def links_of(corpus, pair_id):
    pair = corpus.store.pairs([pair_id])[0].pair
    return [
        tuple(side.form(side.tokens[link.end(n)]) for n, side in enumerate(pair.sides))
        for link in pair.links
    ]


def with_token(client):
    page = client.get("/sign-in").text
    client.environ_base["HTTP_X_CSRFTOKEN"] = re.search('"writing" content="(.+?)"', page)[1]
    return client


def sign_in(client, name, password=PASSWORD):
    return with_token(client).post("/api/v1/session", json={"name": name, "password": password})
