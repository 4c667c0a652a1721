"""Step 1 of a search: reads the query's syntax, and turns pinyin or Wylie into its script."""

from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.dictionary.pinyin_words import PinyinWords
from diglot_core.languages.chinese.typed_pinyin import has_pinyin, parse_pinyin
from diglot_core.languages.sides import original_side, possible_sides
from diglot_core.languages.tibetan.wylie import has_wylie
from diglot_core.model.schemas import Search
from diglot_core.query import is_cql, parse_query
from diglot_core.search.fetching import Fetched
from diglot_core.search.planning import ParsedSearch, Plan, make_plan
from diglot_core.search.pronunciations import reading_typed
from diglot_core.search.wylie_queries import tibetan_query, with_tibetan_options

_MOST_HOMOPHONES = 20

_Transcribed = tuple[Search, list[str]]
"""The search in the language's own script, and the headwords that its Latin letters can mean."""


def parse(corpus: Corpus, search: Search) -> list[ParsedSearch]:
    """Gives one reading, or in a corpus of one language one for each side, the original first."""
    search = with_tibetan_options(search, corpus.languages())
    langs, searches = corpus.langs(), [search]
    if (original := original_side(langs)) is not None and not search.side.strip():
        searches = [replace(search, side=langs[side]) for side in (original, 1 - original)]
    transcribed = (_from_wylie(corpus, each) or _from_pinyin(corpus, each) for each in searches)
    return [
        ParsedSearch(each, parse_query(each.q, each.mode), words, search.q)
        for each, words in transcribed
    ]


def plan_search(corpus: Corpus, search: Search) -> Plan:
    """Parses and plans, for views and exports that go through the hits themselves."""
    return make_plan(corpus, parse(corpus, search))


def _fetch_as_typed(corpus: Corpus, text: str, side: str) -> Fetched:
    reading = ParsedSearch(Search(text, side=side, limit=0), parse_query(text, "simple"), [])
    return make_plan(corpus, [reading]).fetcher.fetch()


def _from_pinyin(corpus: Corpus, search: Search) -> _Transcribed:
    """Takes the word that the reader picked, or the commonest. Other queries stay as they are."""
    languages = corpus.languages()
    typed = parse_pinyin(search.q) if search.mode == "simple" else None
    sides = possible_sides(search.q, search.side, languages)
    side = next((side for side in sides if has_pinyin(languages[side])), None)
    if typed is None or side is None:
        return search, []
    known = PinyinWords(corpus, side)
    words = (list(known.read_as(typed)) or known.phrases(typed))[:_MOST_HOMOPHONES]
    # "men" may be a word of the other language, and "AI" a name in the text. Those come first.
    is_ambiguous = search.q.isupper() or (len(sides) > 1 and not languages[1 - side].script)
    if not words or (is_ambiguous and _fetch_as_typed(corpus, search.q, search.side).total):
        return search, []
    word = search.headword if search.headword in words else words[0]
    reading = search.reading or reading_typed(search.q, word)
    return replace(search, q=word, side=languages[side].tag, headword="", reading=reading), words


def _from_wylie(corpus: Corpus, search: Search) -> _Transcribed | None:
    """Gives None if no part is Wylie or a Latin name in the text, so it may still be pinyin."""
    languages = corpus.languages()
    if not any(map(has_wylie, languages)):
        return None
    q = tibetan_query(search, languages, lambda *typed: _fetch_as_typed(corpus, *typed).total)
    if q is None:
        return None
    if q == search.q.strip():
        return search, []
    is_syntax = is_cql(search.q, search.mode)
    words = [] if is_syntax else _fetch_as_typed(corpus, q, search.side).headwords
    return replace(search, q=q), words
