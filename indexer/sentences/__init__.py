"""Sentence alignment: splits texts (`splitting.py`) and pairs their sentences (`pairing.py`)."""

from indexer.sentences.bead import Bead
from indexer.sentences.layout import TextKind
from indexer.sentences.pairing import pair_sentences
from indexer.sentences.splitting import InputSentence, presplit, split_text
from indexer.sentences.subtitles import split_cues

__all__ = [
    "Bead",
    "InputSentence",
    "TextKind",
    "pair_sentences",
    "presplit",
    "split_cues",
    "split_text",
]
