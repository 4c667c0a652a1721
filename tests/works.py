"""A model-written story in three translations, each cut differently, linked without the model."""

from itertools import pairwise

from diglot_core.corpus import Corpus
from diglot_core.model.pairs import Link, Pair
from tests.synthetic import pair_of, publish

STORY = (
    "Старый рыбак жил на берегу холодного озера.",
    "Его дом стоял под высокой сосной.",
    "Каждое утро он чинил зелёную лодку.",
    "Да.",
    "Однажды вечером к нему пришла незнакомая девочка.",
    "Она принесла ключ от забытой мельницы.",
    "Да.",
    "Рыбак запер дом и пошёл за ней через поле.",
)
TRANSLATIONS = {
    "Анна": (
        "老 渔夫 住 在 寒冷 的 湖边。",
        "他 的 房子 在 高大 的 松树 下。",
        "每天 早上 他 修理 绿色 的 船。",
        "是的。",
        "一天 晚上 来 了 一个 陌生 的 女孩。",
        "她 带来 了 磨坊 的 钥匙。",
        "对。",
        "渔夫 锁上 房子，跟 她 穿过 田野。",
    ),
    "Борис": (
        "冷 湖 岸上 住着 一位 渔民。",
        "一棵 松树 下面 是 他 的 房屋。",
        "清晨 他 总是 补 那条 小船。",
        "没错。",
        "有 个 傍晚，不 认识 的 姑娘 找 他。",
        "姑娘 拿着 旧 磨坊 的 钥匙。",
        "确实。",
        "渔民 锁 好 房屋，随 她 走过 原野。",
    ),
    "Вера": (
        "湖畔 有 个 老 渔翁。",
        "他 家 就 在 松树 底下。",
        "天天 一早 他 都 修 船。",
        "嗯。",
        "某 晚 一个 小姑娘 上门。",
        "她 送来 一把 钥匙。",
        "好。",
        "渔翁 锁 了 家，同 她 过 田地。",
    ),
}
CUTS = {"Анна": (1, 2, 3, 4, 5, 6, 7, 8), "Борис": (2, 3, 4, 6, 7, 8), "Вера": (1, 3, 4, 5, 6, 8)}
"""The sentences after which each translator's pairs end."""
_GLOSSARY = {"дом": "房子 房屋 家", "рыбак": "渔夫 渔民 渔翁", "ключ": "钥匙", "сосна": "松树"}


def glossed(russian, chinese):
    left, right = pair_of(russian, chinese).sides
    cells = [
        (i, j)
        for i, token in enumerate(left.tokens)
        for j, other in enumerate(right.tokens)
        if right.form(other) in _GLOSSARY.get(token.lemma, "").split()
    ]
    return Pair((left, right), tuple(Link(i, j, 0.99, 0.9) for i, j in cells))


def pairs_by(translator, story=STORY):
    cuts, sentences = (0, *CUTS[translator]), TRANSLATIONS[translator]
    return [glossed(" ".join(story[a:b]), " ".join(sentences[a:b])) for a, b in pairwise(cuts)]


def another_edition():
    changed = {"зелёную": "зеленую", "незнакомая": "чужая", "высокой": "ВЫСО-\nКОЙ", ".": "!"}
    text = "|".join(STORY)
    for old, new in changed.items():
        text = text.replace(old, new)
    return text.split("|")


def add_story(corpus, translator, **about):
    story = another_edition() if translator == "Вера" else STORY
    about = {"translator": translator, "genre": "story", "access": "open"} | about
    return publish(corpus, pairs_by(translator, story), "Рыбак", **about)


def story_corpus(settings, translators=tuple(CUTS), **access):
    """Also has one unrelated document. `access` is by translator."""
    corpus = Corpus(settings)
    news = [glossed("Новый дом построили за одно лето у вокзала.", "新 房子 建成 了。")]
    publish(corpus, news, "Новости", genre="news", access="open")
    for name in translators:
        add_story(corpus, name, access=access.get(name, "open"))
        corpus.index.catch_up()
    return corpus


def id_by(corpus, translator):
    return next(d.id for d in corpus.store.documents() if d.metadata.translator == translator)
