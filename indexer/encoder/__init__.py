"""Runs the multilingual encoder, with only the layers in use. Start at `encoder.py`."""

import os

# torch's CPU kernels are compiled and kept for each tensor shape, and nearly every batch has a new
# one. At their default sizes the two caches grow by gigabytes, and are slower than small ones.
os.environ.setdefault("LRU_CACHE_CAPACITY", "8")
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")
