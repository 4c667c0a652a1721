"""Commands that copy a whole corpus to a file and back."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from diglot.api import Diglot
from diglot.cli import options
from diglot.cli.console import counted, one_line
from diglot.cli.group import main

if TYPE_CHECKING:
    from diglot_core.store.backups.differences import Restored


@main.command()
@click.argument("file", type=options.PATH)
@options.force
def backup(diglot: Diglot, file: Path, force: bool) -> None:
    """Write the corpus to FILE, with its accounts, edits and model. Work may go on meanwhile."""
    diglot.backup(file, force=force)
    click.echo(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@main.command()
@click.argument("file", type=options.PATH)
@click.option("--force", is_flag=True, help="Replace the documents and edits that are there.")
def restore(diglot: Diglot, file: Path, force: bool) -> None:
    """Bring back what FILE holds, and say what differs. Access is never widened."""
    restored = diglot.restore(file, force=force)
    documents = diglot.documents()
    pairs = counted(sum(document.pairs for document in documents), "pair")
    click.echo(f"Restored {counted(len(documents), 'document')} with {pairs}.")
    for line in _differences(restored, diglot):
        click.echo(one_line(f"  {line}"))


def _differences(restored: "Restored", diglot: Diglot) -> Iterator[str]:
    from diglot_core.store.policy import read_policy

    access, documents, lists = restored.access, restored.documents, restored.level_lists
    if access.stayed_private:
        yield "The corpus stays private, though the backup is public."
    if access.made_private:
        yield "The corpus is now private, as the backup is."
    for heading, names in {
        "Accounts restored": access.accounts_restored,
        "Accounts not brought back (`diglot user add` makes one)": access.accounts_left_out,
        "Accounts kept, which the backup lacks": access.accounts_kept,
        "Roles kept as they are now": [f"{n} ({role})" for n, role in access.roles_kept.items()],
        "Passwords kept as they are now": access.passwords_kept,
        "Documents kept as closed to visitors as they are now": [
            f"“{title}”" for title in access.documents_kept_closed
        ],
        "Documents brought back": [f"“{title}”" for title in documents.back],
        "Documents removed": [f"“{title}”" for title in documents.gone],
        "Documents put back to the backup's version": [f"“{title}”" for title in documents.changed],
        "Level lists brought back": lists.back,
        "Level lists removed": lists.gone,
        "Level lists put back to the backup's version": lists.changed,
    }.items():
        if names:
            yield f"{heading}: {', '.join(names)}."
    if hidden := restored.pairs_kept_hidden:
        yield f"Kept hidden, though the backup shows them: {counted(hidden, 'pair')}."
    if dropped := restored.edits_dropped:
        yield f"Dropped {counted(dropped, 'later edit')}. Editors find the list at /edit/."
    if restored.model_changed:
        model = "the backup's" if diglot.corpus.trained_model.path() else "the shipped"
        yield f"The corpus now uses {model} model."
    if restored.scoring_changed:
        is_double = read_policy(diglot.corpus.store.database).double_scoring
        yield f"Scoring is now {'double' if is_double else 'single'}."
