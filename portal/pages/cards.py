"""Starred words. The browser keeps the cards that entries give it, and sends them for Anki."""

from collections.abc import Sequence
from itertools import chain, pairwise, zip_longest
from urllib.parse import urlencode

import msgspec
from flask import Blueprint, Response, request
from markupsafe import Markup

from diglot_core.exports.anki import MAX_CARDS, Card, anki_package
from diglot_core.model.errors import InputError
from diglot_core.model.schemas import Passage, Results, Search
from diglot_core.system.pacing import mark_costly
from portal.accounts.access import only_reads
from portal.pages.entries import EntryView, TranslationView
from portal.pages.pronunciation import stressed

blueprint = Blueprint("cards", __name__)

_MOST_TRANSLATIONS = 5


@blueprint.post("/starred/anki")
@only_reads
def anki() -> Response:
    request.max_form_memory_size = request.max_content_length
    try:
        cards = msgspec.json.decode(request.form.get("cards", ""), type=list[Card])
    except (msgspec.DecodeError, UnicodeError):
        raise InputError("The starred words could not be read. Reload their page.") from None
    if not 0 < len(cards) <= MAX_CARDS:
        raise InputError("Anki export takes from 1 to %(most)s starred words.", most=MAX_CARDS)
    mark_costly()
    headers = {"Content-Disposition": "attachment; filename=diglot.apkg"}
    return Response(anki_package(cards), headers=headers, mimetype="application/apkg")


@blueprint.app_template_global()
def card_of(search: Search, results: Results, entry: EntryView, note: Markup) -> str:
    """The card, as JSON, of what the page is about: a translation, a sense, or the whole entry.

    `note` stands in for the translations of a word that has none.
    """
    words, sense, options = _starred(search, results, entry)
    typical = next((each.example for each in entry.senses if each.sure[0] in words[:1]), None)
    hit = typical.hit if typical else next(iter(results.hits), None)
    if not (words or hit):
        return ""
    shown = (f"{stressed(w.text, entry.target, entry.headword)} {w.pinyin}".strip() for w in words)
    # One translation has one reading, where the whole entry may have several.
    reading = next((each.reading for each in results.translations if each.text == sense), "")
    sound = reading or entry.pinyin or entry.stressed
    address = {"q": entry.headword, "side": results.side, "headword": results.entry}
    card = Card(
        entry.headword,
        results.side,
        entry.target,
        sense,
        pinyin=sound if entry.pinyin else "",
        stressed="" if entry.pinyin or sound == entry.headword else sound,
        gloss="; ".join(shown) or note.unescape(),
        example=_pieces(hit.match) if hit else "",
        rendered=_pieces(hit.translation) if hit else "",
        source=hit.document.title if hit else "",
        url=urlencode(address | options),
    )
    return msgspec.json.encode(card).decode()


def _starred(
    search: Search, results: Results, entry: EntryView
) -> tuple[Sequence[TranslationView], str, dict[str, str]]:
    """The card's translations, what tells it from the word's other cards, and its URL's options."""
    if chosen := [word for word in entry.translations if word.is_chosen]:
        return chosen, chosen[0].text, {"translation": chosen[0].text}
    senses = [sense for sense in entry.senses if search.sense and sense.number == search.sense]
    if not senses and search.context.strip() and results.is_fitted and entry.senses[1:]:
        senses = entry.senses[:1]
    if senses:
        words = senses[0].sure[:_MOST_TRANSLATIONS]
        return words, words[0].text, {"translation": words[0].text}
    # Each sense's first word comes before any sense's second.
    in_turn = filter(None, chain.from_iterable(zip_longest(*(s.sure for s in entry.senses))))
    best = list(in_turn)[:_MOST_TRANSLATIONS]
    words = [word for word in entry.translations if word in best]
    if not (words or results.grammar.is_grammar_word):
        words = entry.possible[:_MOST_TRANSLATIONS]
    reading = next((each.text for each in results.readings if each.is_chosen), "")
    return words, reading, {"reading": reading} if reading else {}


def _pieces(passage: Passage) -> list[str]:
    edges = [0, *chain.from_iterable(passage.spans), len(passage.text)]
    return [passage.text[start:end] for start, end in pairwise(edges)]
