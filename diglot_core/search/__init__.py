"""One query in, one finished reply out, for the pages, the API and the command line alike.

Start at `look_up`. Each of its steps has a module or a package of its own.
"""

from diglot_core.corpus import Corpus
from diglot_core.model.schemas import Results, Search
from diglot_core.search.parsing import parse
from diglot_core.search.planning import make_plan
from diglot_core.search.presenting import present
from diglot_core.search.pronunciations import with_readings
from diglot_core.search.ranking import rank
from diglot_core.search.word_facts import with_word_facts
from diglot_core.store.database import checking_once
from diglot_core.system.pacing import expect_pairs

__all__ = ["Results", "Search", "look_up"]


@checking_once()
def look_up(corpus: Corpus, search: Search) -> Results:
    expect_pairs(search.limit)
    readings = parse(corpus, search)
    plan = make_plan(corpus, readings)
    fetched = plan.fetcher.fetch()
    page = rank(search, fetched, plan.fetcher)
    return with_readings(plan.scope, with_word_facts(plan, present(plan, fetched, page)))
