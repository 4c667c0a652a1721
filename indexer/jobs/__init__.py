"""The worker, which reads and aligns uploads and links edited pairs. Start at worker.py."""
