"""The dictionary of one side: a line of TSV, or an entry of TBX, for each translation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from msgspec.structs import replace

from corpus.corpus import Corpus
from corpus.dictionary.parts_of_speech import is_borne_out
from corpus.dictionary.renderings import View, as_written
from corpus.exports.tmx import xml_text
from corpus.exports.tsv import tsv_line
from corpus.index.entries import rendering_terms
from corpus.index.fields import RenderingTerm, clip
from corpus.lookup.scope import Scope, shown
from corpus.progress import Progress, silent
from corpus.shapes import Search, Translation
from corpus.types import Document, Langs

_TBX_PARTS = {
    "NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb", "PROPN": "properNoun",
}  # fmt: skip


class Definition(NamedTuple):
    headword: str
    pos: str
    translation: Translation


def definitions(
    corpus: Corpus, side: int, documents: Sequence[Document], progress: Progress = silent
) -> Iterator[Definition]:
    """In the order of the headwords, each with the translations that a lookup of it lists."""
    languages = corpus.languages()
    curated = Scope(corpus, languages, side, Search("")).curated
    terms: dict[str, Counter[RenderingTerm]] = defaultdict(Counter)
    spellings: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    pairs = corpus.store.every_pair(documents, progress, "Counting")
    for stored in (each for each in pairs if not each.pair.is_hidden):
        view, renderings = View(stored.pair, side, languages), []
        for headword, _, number, is_whole, rendering in view.occurrences():
            if rendering and not headword.startswith(as_written("")):
                # Variants become one here, so that a pair with two of them counts once.
                text = curated.filed(headword, rendering.text) or rendering.text
                renderings.append((headword, replace(rendering, text=text)))
                if is_whole:
                    token = view.here.tokens[number]
                    spellings[clip(headword)][token.lemma, token.pos] += 1
        for term in rendering_terms(renderings, view.other_language):
            terms[term.headword][term] += 1
    for headword in sorted(terms):
        lemma, pos = next(iter(spellings[headword].most_common(1)), ((headword, "X"), 0))[0]
        translations = shown(curated.listing(terms[headword], [headword]))
        if not is_borne_out(pos, translations, languages[side], languages[1 - side]):
            pos = "X"
        yield from (Definition(lemma, pos, translation) for translation in translations)


def write_tsv(langs: Langs, entries: Iterable[Definition]) -> Iterator[str]:
    yield tsv_line([*langs, "pos", "tier", "pairs"])
    for headword, pos, translation in entries:
        yield tsv_line([headword, translation.text, pos, translation.tier, str(translation.count)])


def write_tbx(langs: Langs, entries: Iterable[Definition]) -> Iterator[str]:
    """TBX 2008, the version that translators' tools read most widely."""
    source, target = map(quoteattr, langs)
    yield (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<martif type="TBX" xml:lang={source}>\n'
        "<martifHeader><fileDesc><sourceDesc><p>Made by Diglot from a parallel corpus.</p>"
        "</sourceDesc></fileDesc></martifHeader>\n<text><body>\n"
    )
    for number, (headword, pos, translation) in enumerate(entries, start=1):
        yield (
            f'<termEntry id="e{number}">\n'
            f"  <note>{translation.tier}; pairs: {translation.count}</note>\n"
            f"  <langSet xml:lang={source}><tig><term>{xml_text(headword)}</term>"
            f'<termNote type="partOfSpeech">{_TBX_PARTS.get(pos, "other")}</termNote>'
            "</tig></langSet>\n"
            f"  <langSet xml:lang={target}><tig><term>{xml_text(translation.text)}</term>"
            "</tig></langSet>\n</termEntry>\n"
        )
    yield "</body></text>\n</martif>\n"


FORMATS: dict[str, Callable[[Langs, Iterable[Definition]], Iterator[str]]] = {
    "tsv": write_tsv,
    "tbx": write_tbx,
}
