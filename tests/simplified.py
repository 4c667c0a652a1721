"""A few model-written Russian sentences and their simple versions, with known links."""

from diglot_core.corpus import Corpus
from diglot_core.languages import languages
from diglot_core.model.pairs import Link, Metadata, Pair
from diglot_core.store.imports import drafting
from diglot_core.store.packing import digest

ORIGINAL, SIMPLE = "ru", "ru-x-simple"
ROWS = [
    ("Он глядит в окно.", "Он смотрит в окно.", 0.9),
    ("Дети глядели на море.", "Дети смотрели на море.", 0.9),
    ("Она глядит на дорогу.", "Она глядит на дороги.", 1.0),
    ("Старик молчал и глядел.", "Старик молчал", 1.0),
    ("Они взирали на небо.", "Они смотрели на небо.", 0.8),
    ("=Я позвал друга.", "=Я звал друга.", 0.9),
    ("Мы купили <b>хлеб.", "Мы купили <b>стол.", 0.4),
]


def retold(original, simple, similarity):
    """The tokens are linked in order, as far as both sides go."""
    here, there = (
        language.analyse(text)
        for language, text in zip(languages((ORIGINAL, SIMPLE)), (original, simple), strict=True)
    )
    links = (
        Link(n, n, 0.99, 1.0 if word.lemma == other.lemma else similarity)
        for n, (word, other) in enumerate(zip(here.tokens, there.tokens, strict=False))
    )
    return Pair((here, there), tuple(links))


def add_retold(corpus, rows, *, simple_first=False):
    step = -1 if simple_first or corpus.store.langs() == (SIMPLE, ORIGINAL) else 1
    pairs = [Pair(pair.sides[::step], pair.links) for pair in (retold(*row) for row in rows)]
    with drafting(corpus.store.database, digest(str(rows)), "seeded", None) as draft:
        draft.stage(pairs, (len(pairs), len(pairs)))
        draft.publish(Metadata(rows[0][0]), (ORIGINAL, SIMPLE)[::step])
    corpus.index.catch_up()
    return draft.document_id


def simplified_corpus(settings, **options):
    corpus = Corpus(settings)
    add_retold(corpus, ROWS, **options)
    return corpus
