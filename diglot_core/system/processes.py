"""Child processes that do not outlive their parent."""

import os
import time
from threading import Thread

_SECONDS_BETWEEN_CHECKS = 0.2


def end_with_parent(parent_id: int) -> None:
    """Makes this process exit when its parent does, even if the parent is killed.

    The parent passes its own id, since it may be dead before the child has started.
    """

    def watch() -> None:
        while os.getppid() == parent_id:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
        os._exit(1)

    Thread(target=watch, name="parent", daemon=True).start()
