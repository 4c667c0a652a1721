"""The command line. Start at group.py. Results go to standard output, and messages to stderr."""

from importlib import import_module

from diglot.cli.group import main

__all__ = ["main"]

_MODULES = "accounts aligning backups demo documents editing exporting learning searching wordlists"
for module in _MODULES.split():  # each adds its commands to `main`
    import_module(f"diglot.cli.{module}")
