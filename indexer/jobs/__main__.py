"""The worker's process. Its parent's id is the argument, and its options come on stdin."""

import logging
import pickle
import sys

from diglot_core.system.processes import end_with_parent
from indexer.jobs.worker import Worker

if __name__ == "__main__":
    end_with_parent(int(sys.argv[1]))
    logging.basicConfig(format="%(message)s")
    logging.getLogger("indexer.jobs").setLevel(logging.INFO)
    Worker(**pickle.load(sys.stdin.buffer)).run()
