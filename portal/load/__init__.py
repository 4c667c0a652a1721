"""Keeps pages quick beside costly requests and slow clients. Start at scheduler.py."""
