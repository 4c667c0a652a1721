"""Corpora made without the model: seeded texts with seeded links, stored as `add` stores them."""

import random

from diglot_core.languages import languages
from diglot_core.model.pairs import Link, Metadata, Pair, Role
from diglot_core.store.imports import drafting
from diglot_core.store.packing import digest

LANGS = "ru", "zh"
RUSSIAN = "дом дома доме ключ ключи стали сталь стать чай книга книги в и мир ребёнок ребенка , !"
CHINESE = "家 房子 钥匙 钢 成为 茶 喝茶 书 图书 图书馆 圖書館 在 和 世界 孩子 的 ， 𠮷"


def pair_of(russian, chinese, *links):
    ru, zh = languages(LANGS)
    return Pair((ru.analyse(russian), zh.analyse(chinese)), links)


def random_pairs(seed, size):
    chance = random.Random(seed)
    pairs = []
    for _ in range(size):
        texts = [
            space.join(chance.choices(words.split(), k=chance.randint(1, 7)))
            for words, space in ((RUSSIAN, " "), (CHINESE, ""))
        ]
        left, right = pair_of(*texts).sides
        cells = [(i, j) for i in range(len(left.tokens)) for j in range(len(right.tokens))]
        chosen = sorted(chance.sample(cells, min(len(cells), chance.randint(0, 5))))
        pair = pair_of(*texts, *(_random_link(chance, *cell, right) for cell in chosen))
        pairs += [pair] * chance.choice([1] * 9 + [2])
    return pairs


def _random_link(chance, left, right, chinese):
    token = chinese.tokens[right]
    part = (token.start + 1, token.end) if token.lemma == "喝茶" and chance.random() < 0.5 else None
    return Link(
        left,
        right,
        probability=chance.choice([0.4, 0.7, 0.99, 0.99]),
        similarity=chance.choice([0.3, 0.6, 0.7, 0.95] if left == right else [0.3, 0.5]),
        role=chance.choice([Role.CORE] * 6 + list(Role)),
        parts=(None, part),
    )


def publish(corpus, pairs, title="pairs", *, replaces=None, **about):
    content = digest(title, *(side.text for pair in pairs for side in pair.sides))
    with drafting(corpus.store.database, content, "seeded", replaces, title=title) as draft:
        draft.stage(pairs, (len(pairs), len(pairs)))
        draft.publish(Metadata(title, **about), LANGS)
    return draft.document_id
