"""Plans a search for a view of its counts, in which an original counts once."""

import regex
from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.model.schemas import Search
from diglot_core.search.parsing import plan_search
from diglot_core.search.planning import Plan
from diglot_core.search.scope import SearchScope
from diglot_core.works.copies import works_of

_TRANSLATION_ATTRIBUTE = regex.compile(r"[\[(&|!.]\s*translation\s*!?=")


def plan_counted_once(corpus: Corpus, search: Search) -> Plan:
    """The plan's `scope.search.once` says whether copies of an original are left out."""
    search = replace(search, limit=0, cursor="", context="")
    plan = plan_search(corpus, search)
    if plan.scope.side not in works_of(corpus.store).sides or _tests_translation(plan.scope):
        return plan
    return plan if search.once else plan_search(corpus, replace(search, once=True))


def _tests_translation(scope: SearchScope) -> bool:
    """Such a query counts translators' choices, which differ from copy to copy."""
    conditions = scope.conditions
    return bool(
        scope.wanted is not None
        or conditions.link
        or conditions.change
        or any(extra.pattern.side != scope.side for extra in conditions.extra_words)
        or _TRANSLATION_ATTRIBUTE.search(scope.search.q)
    )
