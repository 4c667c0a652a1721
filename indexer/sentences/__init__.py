"""Raw text → paragraphs → sentences → beads."""

from indexer.sentences.bead import Bead
from indexer.sentences.pairing import pair_sentences
from indexer.sentences.splitting import Sentence, TextKind, presplit, split_text

__all__ = ["Bead", "Sentence", "TextKind", "pair_sentences", "presplit", "split_text"]
