"""Adds files through a cluster of two local nodes, and kills a worker at its work."""

import os
import signal
import sys
import time
from pathlib import Path
from threading import Thread

from ray.cluster_utils import Cluster

from diglot import Diglot
from indexer.pipeline import sections


def busy_workers():
    """The nodes' ids by process id. Ray names a process after the task that it is running."""
    nodes = {
        each.process.pid
        for node in cluster.list_all_nodes()
        for each in node.all_processes["raylet"]
    }
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            parent = int((folder / "stat").read_text().rpartition(")")[2].split()[1])
            if parent in nodes and (folder / "cmdline").read_bytes().startswith(b"ray::work"):
                found[int(folder.name)] = parent
        except OSError:
            continue
    return found


def kill_one():
    while len(set((busy := busy_workers()).values())) < 2:
        time.sleep(0.1)
    os.kill(min(busy), signal.SIGKILL)
    print("killed", len(set(busy.values())), "nodes", flush=True)


files, corpus, rows = sys.argv[1:]
sections.ROWS = int(rows)
node = {"num_cpus": 1, "object_store_memory": 100 << 20}
cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
try:
    cluster.add_node(**node)
    Thread(target=kill_one, daemon=True).start()
    Diglot(corpus, ray=cluster.address).add(files)
finally:
    cluster.shutdown()
