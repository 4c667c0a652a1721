"""Indexes a long backlog for a portal's worker, which sends its settings on standard input."""

import pickle
import sys

from corpus.corpus import Corpus
from corpus.errors import DiglotError

try:
    Corpus(pickle.load(sys.stdin.buffer)).index.work_off(wait=False)
except (DiglotError, OSError) as error:
    sys.exit(str(error))
