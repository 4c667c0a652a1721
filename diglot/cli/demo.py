"""The command that shows Diglot on its bundled sample."""

import os
import sys
from pathlib import Path

import click

from diglot.api import Diglot
from diglot.cli.add_reports import summarise
from diglot.cli.console import progress_bar
from diglot.cli.group import main
from diglot_core.model.pairs import Access, Metadata

_SAMPLE = Path(__file__).parents[1] / "sample"
_DOCUMENTS = {
    "Everyday sentences (model-written)": ["everyday.tsv"],
    "The lighthouse (model-written)": ["lighthouse.ru.txt", "lighthouse.zh.txt"],
}


@main.command(cls=click.Command)
@click.option("--corpus", default="demo-corpus", metavar="FOLDER", show_default=True)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
def demo(corpus: str, port: int) -> None:
    """Align a small Russian-Chinese sample, and serve it. The first run fetches the model."""
    diglot = Diglot(corpus, progress=progress_bar)
    settings = diglot.settings
    if settings.database_url or settings.search_url:
        raise click.UsageError("The demo keeps to a folder. Unset the servers' DIGLOT_…_URL.")
    for title, names in _DOCUMENTS.items():
        details = Metadata(title, licence="MIT", access=Access.OPEN)
        diglot.add(*(_SAMPLE / n for n in names), metadata=details, on_report=summarise)
    # A fresh process, since the portal forks, and must not inherit the model or its threads.
    serve = "-m", "diglot", "serve", "--corpus", corpus, "--port", str(port)
    os.execv(sys.executable, [sys.executable, *serve])
