"""Commands that manage accounts and the access policy."""

import sys
from typing import TYPE_CHECKING

import click

from diglot.api import Diglot
from diglot.cli.group import main
from diglot_core.model.errors import InputError
from diglot_core.model.roles import AccountRole

if TYPE_CHECKING:
    from diglot_core.store.accounts import Accounts

_ROLE = click.Choice([role.value for role in AccountRole])


@main.group()
def user() -> None:
    """Manage accounts. A password is asked for, or read from a pipe."""


@user.command()
@click.argument("name")
@click.option("--role", type=_ROLE, help="[default: admin until there is one, then editor]")
def add(diglot: Diglot, name: str, role: str | None) -> None:
    """Make an account. The first one turns editing on."""
    accounts = _accounts(diglot)
    chosen = AccountRole(role or ("editor" if accounts.has_admin() else "admin"))
    accounts.add(name, chosen, _ask_password())
    click.echo(f"Added {name} as {chosen}.")


@user.command("list")
def list_accounts(diglot: Diglot) -> None:
    """List the accounts and their roles."""
    for account in _accounts(diglot).all():
        click.echo(f"{account.name}\t{account.role}")


@user.command()
@click.argument("name")
@click.argument("role", type=_ROLE)
def role(diglot: Diglot, name: str, role: str) -> None:
    """Give an account another role."""
    _accounts(diglot).set_role(name, AccountRole(role))


@user.command()
@click.argument("name")
def password(diglot: Diglot, name: str) -> None:
    """Give an account a new password, and sign it out."""
    _accounts(diglot).set_password(name, _ask_password())


@user.command()
@click.argument("name")
def remove(diglot: Diglot, name: str) -> None:
    """Remove an account. Its edits stay."""
    _accounts(diglot).remove(name)


@main.command()
@click.option("--private/--public", default=None, help="Whether reading needs an account.")
@click.option("--double-scoring/--single-scoring", default=None, help="How many editors score.")
def policy(diglot: Diglot, private: bool | None, double_scoring: bool | None) -> None:
    """Show or change who may read the corpus, and how its translations are scored."""
    from diglot_core.store.policy import read_policy, set_policy

    if not diglot.corpus.policy().secret:
        raise InputError("The corpus has no accounts. Make one with `diglot user add`.")
    database = diglot.corpus.store.database
    set_policy(database, private=private, double_scoring=double_scoring)
    now = read_policy(database)
    access = "private" if now.private else "public"
    scoring = "double" if now.double_scoring else "single"
    click.echo(f"The corpus is {access}, with {scoring} scoring.")


def _accounts(diglot: Diglot) -> "Accounts":
    return diglot.corpus.accounts


def _ask_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
