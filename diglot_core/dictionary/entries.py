"""Headwords' translations without examples, for glosses and the dictionary's export."""

from collections.abc import Mapping

from diglot_core.corpus import Corpus
from diglot_core.dictionary.curated import CuratedEntries, as_translations
from diglot_core.dictionary.translations import recount
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import AllOf, Query, Terms
from diglot_core.index.fields import TRANSLATIONS, TranslationTerm
from diglot_core.model.schemas import Translation

TermsByHeadword = Mapping[str, Mapping[TranslationTerm, int]]


def translations_of(
    corpus: Corpus,
    curated: CuratedEntries,
    everywhere: TermsByHeadword,
    within: tuple[Query, TermsByHeadword] | None = None,
) -> dict[str, list[Translation]]:
    """Lists each headword's translations. Tiers always come from the whole corpus's terms.

    `within` names some documents and has the terms in those, which then give the counts.
    """
    found, field = {}, TRANSLATIONS[curated.judge.side]
    for headword, whole in curated.listings(everywhere).items():
        listed = recount(whole, within[1][headword]) if within else whole
        for merged in (each for each in listed.values() if each.may_count_twice):
            its_pairs = Terms(field, tuple(map(str, merged.terms)))
            query = AllOf((its_pairs, within[0])) if within else its_pairs
            merged.count = corpus.engine.search(EngineRequest(query)).total
        found[headword] = as_translations(listed)
    return found
