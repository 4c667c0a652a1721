"""Child processes that do not outlive their parent."""

import os
import time
from threading import Thread

_SECONDS_BETWEEN_CHECKS = 0.2


def end_with_parent(parent_id: int) -> None:
    """Call it in the child. A parent that is killed gets no chance to stop its children.

    The id comes from the parent, which may be dead before the child has started.
    """

    def watch() -> None:
        while os.getppid() == parent_id:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
        os._exit(1)

    Thread(target=watch, name="parent", daemon=True).start()
