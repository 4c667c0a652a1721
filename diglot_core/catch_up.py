"""Indexes a long backlog for a portal's worker.

The worker's process id is the argument, and its settings come on standard input.
"""

import pickle
import sys

from diglot_core.corpus import Corpus
from diglot_core.model.errors import DiglotError
from diglot_core.system.processes import end_with_parent

end_with_parent(int(sys.argv[1]))
try:
    Corpus(pickle.load(sys.stdin.buffer)).index.update(wait=False)
except (DiglotError, OSError) as error:
    sys.exit(str(error))
