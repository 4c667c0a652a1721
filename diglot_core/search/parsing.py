"""Step 1 of a search: reads the query's syntax, and turns pinyin or Wylie into its script."""

import re

from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.dictionary.pinyin_words import PinyinWords
from diglot_core.languages.chinese.polyphones import readings_of
from diglot_core.languages.chinese.typed_pinyin import has_pinyin, parse_pinyin
from diglot_core.languages.sides import original_side, possible_sides
from diglot_core.languages.tibetan.wylie import from_wylie, has_wylie
from diglot_core.model.schemas import Search
from diglot_core.query import parse_query
from diglot_core.search.fetching import Fetched
from diglot_core.search.planning import ParsedSearch, Plan, make_plan

_MOST_HOMOPHONES = 20
_OPERATOR = re.compile(r"(\s*(?:!?(?:->|→)|\||(?<!\S)(?:&|~[0-9]*)(?!\S))\s*)")
_MOST_WYLIE_PARTS = 8
"""Each part costs a few lookups. The rest stay as typed."""

_Transcribed = tuple[Search, list[str]]
"""The search in the language's own script, and the headwords that its Latin letters can mean."""


def parse(corpus: Corpus, search: Search) -> list[ParsedSearch]:
    """Gives one reading, or in a corpus of one language one for each side, the original first."""
    langs, searches = corpus.langs(), [search]
    if (original := original_side(langs)) is not None and not search.side.strip():
        searches = [replace(search, side=langs[side]) for side in (original, 1 - original)]
    transcribed = (_from_wylie(corpus, each) or _from_pinyin(corpus, each) for each in searches)
    return [
        ParsedSearch(each, parse_query(each.q, each.mode), words) for each, words in transcribed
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
    # háng asks for one reading of 行, while hao fits both of 好.
    fitting = (
        [each for each in readings_of(word) if typed.is_syllable(each)] if not word[1:] else []
    )
    reading = search.reading or (fitting[0] if len(fitting) == 1 else "")
    return replace(search, q=word, side=languages[side].tag, headword="", reading=reading), words


def _from_wylie(corpus: Corpus, search: Search) -> _Transcribed | None:
    """Gives None if no part is Wylie or a Latin name in the text, so it may still be pinyin."""
    if not any(map(has_wylie, corpus.languages())) or search.mode != "simple":
        return None
    pieces = _OPERATOR.split(search.q.strip())
    parts = enumerate(pieces[: 2 * _MOST_WYLIE_PARTS : 2])
    spelled = {2 * n: _best_spelling(corpus, text, "" if n else search.side) for n, text in parts}
    if not any(spelled.values()):
        return None
    q = "".join(spelled.get(number) or piece for number, piece in enumerate(pieces))
    if q == search.q.strip():
        return search, []
    return replace(search, q=q), _fetch_as_typed(corpus, q, search.side).headwords


def _best_spelling(corpus: Corpus, text: str, side: str) -> str | None:
    """The Tibetan spelling with the most hits, or the text itself if it has more as typed."""
    languages, spellings = corpus.languages(), from_wylie(text)
    sides = possible_sides("", side, languages)
    if not spellings or not any(has_wylie(languages[each]) for each in sides):
        return None
    literal = _fetch_as_typed(corpus, text, side).total
    if literal and not text.islower():
        return text
    hits = {each: _fetch_as_typed(corpus, each, side).total for each in spellings}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] >= max(literal, 1) else text if literal else None
