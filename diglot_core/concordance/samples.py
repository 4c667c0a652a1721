"""Example queries made from the corpus's own words, so that each of them finds something."""

from diglot_core.concordance.overview import overview
from diglot_core.corpus import Corpus
from diglot_core.languages.sides import possible_sides
from diglot_core.model.pairs import Side, Token, primary
from diglot_core.query.cql import PARTS_OF_SPEECH
from diglot_core.search import Search, look_up

_UNTAGGED = frozenset(("X", "NUM", "PUNCT", "PROPN"))
"""What any language gets, from a token's characters or its translation."""


def samples(corpus: Corpus) -> dict[str, str]:
    """Example queries by kind, and the `side` that they search. Empty if no word is linked."""
    for gloss in overview(corpus).words:
        if found := _samples(corpus, gloss.text, gloss.lang, gloss.translations[0].text):
            return found
    return {}


def parts_of_speech(corpus: Corpus) -> dict[str, list[str]]:
    """By language tag, those that the corpus has. A language with no tagger is left out."""
    columns, found = corpus.columns.snapshot(), {}
    for side, language in enumerate(corpus.languages()):
        known = set(map(str.upper, columns.table(f"token{side}.poss").all_strings))
        if not _UNTAGGED.issuperset(tags := [pos for pos in PARTS_OF_SPEECH if pos in known]):
            found[language.tag] = tags
    return found


def _samples(corpus: Corpus, word: str, tag: str, translation: str) -> dict[str, str]:
    languages = corpus.languages()
    (side,) = possible_sides("", tag, languages)
    for hit in look_up(corpus, Search(word, side=tag, translation=translation)).hits:
        here = languages[side].analyse(hit.match.text)
        there = languages[1 - side].analyse(hit.translation.text)
        start, end = hit.match.spans[0]
        form, following = (
            hit.match.text[start:end].lower(),
            [t for t in here.tokens if t.start >= end],
        )
        neighbours = [token for token in following[:3] if here.form(token).isalpha()]
        if not neighbours or not form.isalpha():
            continue
        neighbour, opposite = _longest(here, neighbours), _longest(there, list(there.tokens))
        queries = {
            "side": tag,
            "word": word,
            "exact": f"={form}",
            "lemma": f"lemma:{word}",
            "wildcard": f"{form[:4]}*",
            "near": f"{word} ~3 {neighbour.lemma}",
            "both": f"{word} & {opposite.lemma}",
            "as": f"{word} -> {translation}",
            "not_as": f"{word} !-> {translation}",
            "unlinked": f"{word} -> ?",
            "within": f'[word="{form[:4]}.*"] within [lemma="{opposite.lemma}"]',
            "cql_link": f'[lemma="{word}"] -> "{translation}"',
        }
        if neighbour.pos in parts_of_speech(corpus).get(tag, ()):
            queries["cql"] = f'[lemma="{word}"] []{{0,2}} [pos="{neighbour.pos}"]'
        else:
            queries["gap"] = f'[lemma="{word}"] []{{0,2}} [lemma="{neighbour.lemma}"]'
        if primary(tag) == "ru":
            queries["tag"] = '[pos="ADJ" & tag="gent"] [pos="NOUN" & tag="gent"]'
        return queries
    return {}


def _longest(side: Side, tokens: list[Token]) -> Token:
    return max(tokens, key=lambda token: (side.form(token).isalpha(), token.end - token.start))
