"""Starred words as an Anki package.

The notes have a type of their own and lasting ids, so an import updates Diglot's earlier notes and
never touches the learner's others.
"""

import html
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from io import BytesIO
from itertools import count
from typing import Annotated
from zipfile import ZIP_DEFLATED, ZipFile

from msgspec import Meta, Struct

from diglot_core.exports.tmx import without_controls

MAX_CARDS = 2000
_NOTE_TYPE_ID, _DECK_ID = 1_607_514_283, 1_942_730_561
_FIELDS = "Word", "Pronunciation", "Translation", "Example", "Example translation", "Source"
_FRONT = '<div class="word">{{Word}}</div><div class="example">{{Example}}</div>'
_BACK = (
    '{{FrontSide}}<hr id="answer"><div class="sound">{{Pronunciation}}</div>'
    '<div class="meaning">{{Translation}}</div><div class="example">{{Example translation}}</div>'
    '<div class="source">{{Source}}</div>'
)
_STYLE = """.card { font: 20px/1.5 "Times New Roman", serif; text-align: center; }
.word { font-size: 2em; }
.meaning { font-size: 1.25em; }
.example { margin-top: 1em; }
.sound, .source { opacity: 0.7; }
.source { margin-top: 1em; font-size: 0.7em; }"""
_INERT = str.maketrans({"[": "&#91;", "\\": "&#92;", "{": "&#123;"})
"""Anki would take [sound:…], [latex] or \\( in a text for its own markup."""

Text = Annotated[str, Meta(max_length=20_000)]
Marked = Text | list[Text]
"""A text, or its pieces, of which every second is marked."""


class Card(Struct, frozen=True, omit_defaults=True):
    """A starred word, as the browser keeps it."""

    word: Annotated[str, Meta(min_length=1, max_length=1000)]
    lang: Text
    target: Text = ""
    sense: Text = ""
    """The translation or reading that was starred, if it was not the whole entry."""
    pinyin: Text = ""
    stressed: Text = ""
    gloss: Text = ""
    example: Marked = ""
    rendered: Marked = ""
    """The example's translation."""
    source: Text = ""
    url: Text = ""


def anki_package(cards: Sequence[Card]) -> bytes:
    import genanki  # few requests need it

    note_type = genanki.Model(
        _NOTE_TYPE_ID,
        "Diglot",
        [{"name": name} for name in _FIELDS],
        [{"name": "Recognition", "qfmt": _FRONT, "afmt": _BACK}],
        _STYLE,
    )
    deck = genanki.Deck(_DECK_ID, "Diglot")
    for card in cards:
        guid = genanki.guid_for("diglot", card.lang, card.target, card.word, card.sense)
        deck.add_note(genanki.Note(note_type, _fields(card), tags=["diglot"], guid=guid))
    # genanki's own write_to_file leaves a temporary file behind.
    file, now = BytesIO(), time.time()
    with closing(sqlite3.connect(":memory:")) as notes, ZipFile(file, "w", ZIP_DEFLATED) as package:
        genanki.Package(deck).write_to_db(notes.cursor(), now, count(int(now * 1000)))
        notes.commit()
        package.writestr("collection.anki2", notes.serialize())
        package.writestr("media", "{}")
    return file.getvalue()


def _fields(card: Card) -> list[str]:
    return [
        _field(card.word, card.lang),
        _field(card.pinyin or card.stressed),
        _field(card.gloss, card.target),
        _field(card.example, card.lang),
        _field(card.rendered, card.target),
        _field(card.source),
    ]


def _field(text: Marked, lang: str = "") -> str:
    pieces = map(_escaped, [text] if isinstance(text, str) else text)
    marked = "".join(f"<b>{piece}</b>" if n % 2 else piece for n, piece in enumerate(pieces))
    # The language picks the Chinese shapes of characters, where a phone would use the Japanese.
    return f'<span lang="{_escaped(lang)}">{marked}</span>' if lang and marked else marked


def _escaped(text: str) -> str:
    return html.escape(without_controls(text)).translate(_INERT)
