"""The dictionary as StarDict files, with senses, examples and inflected forms."""

import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from diglot_core.corpus import Corpus
from diglot_core.dictionary.senses import group_senses
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.exports.dictionary import Definition
from diglot_core.index.pair_view import Occurrence, PairView
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Translation
from diglot_core.system.pacing import checkpoint

ENDINGS = "ifo", "idx", "dict", "syn"
_LONGEST_KEY = 255
"""Bytes: the format's limit."""
_MOST_POSSIBLE = 5
_BEST_LENGTH, _LONGEST_EXAMPLE = 7, 60
"""Tokens."""


class StarDict:
    """Pass `note_use` to `definitions`, and then the definitions to `files`."""

    def __init__(self, corpus: Corpus, side: int, *, with_examples: bool = True) -> None:
        self._with_examples = with_examples
        self._corpus, self._side, self._languages = corpus, side, corpus.languages()
        self._language, self._target = self._languages[side], self._languages[1 - side]
        self._examples: dict[tuple[str, str], tuple[bool, int, str, str]] = {}
        self._forms: dict[str, set[str]] = defaultdict(set)

    def note_use(self, view: PairView, use: Occurrence) -> None:
        if not use.is_whole:
            return
        self._forms[use.headword].add(self._language.spelling(view.here.text[slice(*use.span)]))
        if use.translation and (length := len(view.here.tokens)) <= _LONGEST_EXAMPLE:
            key = use.headword, self._target.fold(use.translation.text)
            fit = not use.translation.is_strong, abs(length - _BEST_LENGTH)
            example = *fit, view.here.text, view.there.text
            self._examples[key] = min(example, self._examples.get(key, example))

    def files(self, definitions: Iterable[Definition]) -> dict[str, bytes]:
        """The content for each of ENDINGS."""
        articles, glosses = dict[str, str](), dict[str, str]()
        lemmas_of: dict[str, list[str]] = defaultdict(list)
        for lemma, own in groupby(definitions, key=lambda each: each.headword):
            checkpoint()
            translations = [each.translation for each in own]
            headword = self._language.headword(lemma)
            articles[lemma] = "\n".join(map(_one_line, self._article(lemma, translations)))
            glosses[lemma] = _listed(
                [t for t in translations[:3] if t.tier == translations[0].tier]
            )
            forms = {lemma, *self._language.forms(lemma), *self._forms.get(headword, ())}
            for form in forms | set(map(self._language.fold, forms)):
                lemmas_of[form].append(lemma)
        synonyms = {}
        for form, lemmas in lemmas_of.items():
            if len(lemmas) == 1 and form not in articles:
                synonyms[form] = lemmas[0]
            # Some readers show only one article for a key, so an ambiguous form names the others.
            elif others := [f"→ {each}: {glosses[each]}" for each in lemmas if each != form]:
                articles[form] = "\n".join(filter(None, [articles.get(form), *others]))
        name = f"Diglot {self._language.tag}-{self._target.tag}"
        # OmegaT 3 reads no .syn, so the forms that the corpus has go into the index itself.
        seen = {form for forms in self._forms.values() for form in forms}
        seen |= set(map(self._language.fold, seen))
        articles |= {form: articles[synonyms.pop(form)] for form in seen & synonyms.keys()}
        return _packed(name, articles, synonyms)

    def _article(self, lemma: str, translations: Sequence[Translation]) -> Iterator[str]:
        headword, language = self._language.headword(lemma), self._language
        pinyin = self._corpus.curations.pinyin_of(lemma, language, translations[0].text)
        yield f"{language.stressed(lemma, translations[0].text)} {pinyin}"
        senses = self._senses(headword, [t for t in translations if t.tier == Tier.SURE])
        possible = [t for t in translations if t.tier != Tier.SURE][:_MOST_POSSIBLE]
        for number, sense in enumerate(senses, start=1):
            yield f"{number}. " * (len(senses) > 1) + _listed(sense)
            yield from self._example(headword, sense)
        if possible:
            yield f"? {_listed(possible)}"
            yield from () if senses else self._example(headword, possible)

    def _senses(self, headword: str, sure: Sequence[Translation]) -> list[list[Translation]]:
        if len(sure) < 2:
            return [list(sure)] if sure else []
        keys = [self._target.fold(each.text) for each in sure]
        listed = {
            key: TranslationStats(key, count=each.count, tier=each.tier)
            for key, each in zip(keys, sure, strict=True)
        }
        numbers = group_senses(self._corpus, self._languages, self._side, [headword], listed)
        senses = defaultdict(list)
        for key, each in zip(keys, sure, strict=True):
            senses[numbers.get(key)].append(each)
        return list(senses.values())

    def _example(self, headword: str, translations: Sequence[Translation]) -> list[str]:
        found = (self._examples.get((headword, self._target.fold(t.text))) for t in translations)
        return [f"‣ {each[2]} — {each[3]}" for each in found if each and self._with_examples][:1]


def _listed(translations: Iterable[Translation]) -> str:
    return ", ".join(each.text for each in translations)


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def _packed(name: str, articles: dict[str, str], synonyms: dict[str, str]) -> dict[str, bytes]:
    index, text, numbers = bytearray(), bytearray(), dict[str, int]()
    offsets: dict[bytes, int] = {}
    for number, key in enumerate(_in_order(articles)):
        article, numbers[key.decode()] = articles[key.decode()].encode(), number
        if article not in offsets:
            offsets[article] = len(text)
            text += article
        index += key + struct.pack(">xII", offsets[article], len(article))
    forms = _in_order(form for form, lemma in synonyms.items() if lemma in numbers)
    syn = b"".join(form + struct.pack(">xI", numbers[synonyms[form.decode()]]) for form in forms)
    about = (
        f"StarDict's dict ifo file\nversion=2.4.2\nbookname={name}\nwordcount={len(numbers)}\n"
        f"synwordcount={len(forms)}\nidxfilesize={len(index)}\nsametypesequence=m\n"
        "description=Made from a parallel corpus. Translations after ? fit only some sentences.\n"
    )
    return {"ifo": about.encode(), "idx": bytes(index), "dict": bytes(text), "syn": syn}


def _in_order(words: Iterable[str]) -> list[bytes]:
    """Readers search by halving, in this order: bytes with ASCII case ignored, and then bytes."""
    keys = (word.encode() for word in words if "\0" not in word)
    return sorted((k for k in keys if 0 < len(k) <= _LONGEST_KEY), key=lambda k: (k.lower(), k))
