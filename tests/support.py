import os
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import structs

import diglot
from diglot_core.corpus import Corpus
from diglot_core.model.pairs import Metadata
from diglot_core.search import Search, look_up
from indexer.pipeline import Pipeline
from indexer.pipeline.adding import add_all
from indexer.readers import read
from indexer.sources import InputRow, PairSource

SAMPLE = Path(diglot.__file__).with_name("sample")


def unavailable(reason):
    """A user's machine may lack a browser or a server. CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def add_files(corpus, aligner, *paths):
    (source,) = read(paths, corpus_langs=corpus.store.langs())
    return _add(corpus, aligner, source)


def add_rows(corpus, aligner, rows, *, title="pairs", langs=("ru", "zh"), replace=False, **about):
    numbered = [
        InputRow(tuple(texts), f"row {number}") for number, texts in enumerate(rows, start=1)
    ]
    source = PairSource(Metadata(title, **about), langs, lambda: iter(numbered))
    return _add(corpus, aligner, source, replace=replace)


def _add(corpus, aligner, source, *, replace=False):
    (report,) = add_all(Pipeline(corpus, aligner), [source], Metadata(""), replace=replace)
    corpus.index.catch_up()
    return report


def search(corpus, q, **parameters):
    return look_up(corpus, Search.parse({"q": q, **parameters}))


def without_senses(results):
    """Its translations as exports and glosses list them."""
    return [structs.replace(translation, sense=None) for translation in results.translations]


def all_hits(corpus, q, limit=1000, **parameters):
    """Page after page."""
    hits, cursor = [], ""
    while cursor is not None:
        results = search(corpus, q, limit=limit, cursor=cursor, **parameters)
        hits += results.hits
        cursor = results.next
    return hits


def marked(passage, spans="spans"):
    return [passage.text[start:end] for start, end in getattr(passage, spans)]


def on_engine(corpus, search_url):
    """The same store, indexed there."""
    other = Corpus(replace(corpus.settings, search_url=search_url))
    other.index.catch_up()
    return other
