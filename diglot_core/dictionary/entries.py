"""One headword's translations without examples, for glosses and the dictionary's export."""

from collections.abc import Mapping

from diglot_core.corpus import Corpus
from diglot_core.dictionary.curated import CuratedEntries, as_translations
from diglot_core.dictionary.term_stats import TermStatsReader
from diglot_core.dictionary.translations import recount
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import AllOf, Query, Terms
from diglot_core.index.fields import TRANSLATIONS, TranslationTerm
from diglot_core.model.schemas import Translation


def translations_of(
    corpus: Corpus,
    curated: CuratedEntries,
    side: int,
    headword: str,
    terms: Mapping[TranslationTerm, int] | None = None,
    documents: Query | None = None,
) -> list[Translation]:
    """Lists a headword's translations. Tiers always come from the whole corpus.

    `terms` are its counts if the caller has them, within `documents` if those are given.
    """
    everywhere = terms
    if everywhere is None or documents:
        reader = TermStatsReader(corpus.engine, side, [headword], with_forms=False)
        everywhere = reader.current().translations
    listed = curated.listing(everywhere, [headword])
    if documents:
        listed = recount(listed, terms or {})
    for merged in (each for each in listed.values() if each.may_count_twice):
        its_pairs = Terms(TRANSLATIONS[side], tuple(map(str, merged.terms)))
        query = AllOf((its_pairs, documents)) if documents else its_pairs
        merged.count = corpus.engine.search(EngineRequest(query)).total
    return as_translations(listed)
