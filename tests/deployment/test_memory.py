"""What a worker's threads free, the next thread uses again."""

import platform
import subprocess
import sys

from tests.support import unavailable

_THREADS_IN_TURN = """
import re, sys
from pathlib import Path
from threading import Event, Semaphore, Thread
from diglot_core.system.memory import share_one_heap

def megabytes():
    return int(re.search(r"RssAnon:\\s+(\\d+)", Path("/proc/self/status").read_text())[1]) >> 10

def work():
    for _ in range(2):
        b"x" * (20 << 20)
    worked.release()
    Event().wait()

if sys.argv[1] == "shared":
    share_one_heap()
worked, before = Semaphore(0), megabytes()
for _ in range(6):
    Thread(target=work, daemon=True).start()
    worked.acquire()
print(megabytes() - before)
"""


def _megabytes_kept(heaps):
    return int(subprocess.check_output([sys.executable, "-c", _THREADS_IN_TURN, heaps]))


def test_threads_that_work_in_turn_keep_the_memory_of_one():
    if platform.libc_ver()[0] != "glibc":
        unavailable("glibc")
    assert _megabytes_kept("shared") < 50 < _megabytes_kept("separate")
