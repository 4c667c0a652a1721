"""A query in pinyin, as the Chinese words that it can be."""

from collections.abc import Callable

from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.dictionary.vocabulary import Vocabulary
from diglot_core.languages import Languages
from diglot_core.languages.chinese.typed_pinyin import has_pinyin, parse_pinyin
from diglot_core.languages.sides import possible_sides
from diglot_core.model.schemas import Results, Search

_MOST_HOMOPHONES = 20


def read_pinyin(
    corpus: Corpus, languages: Languages, search: Search, as_typed: Callable[[Search], Results]
) -> tuple[Search, list[str]]:
    """A search for the commonest of the words or the one picked, and the words.

    If the query is not meant as pinyin, the search as it was, and no words.
    """
    typed = parse_pinyin(search.q) if search.mode == "simple" else None
    sides = possible_sides(search.q, search.side, languages)
    side = next((side for side in sides if has_pinyin(languages[side])), None)
    if typed is None or side is None:
        return search, []
    words = list(Vocabulary(corpus, side).read_as(typed))[:_MOST_HOMOPHONES]
    # Beside a language in Latin letters, "men" is first of all its word. So is "AI" anywhere.
    is_ambiguous = search.q.isupper() or (len(sides) > 1 and not languages[1 - side].script)
    if not words or (is_ambiguous and as_typed(Search(search.q, side=search.side, limit=0)).total):
        return search, []
    word = search.headword if search.headword in words else words[0]
    return replace(search, q=word, side=languages[side].tag, headword=""), words
