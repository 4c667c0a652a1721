"""Pages and endpoints for signing in, and for managing accounts and the policy."""

import re
from typing import Annotated

from flask import Blueprint, render_template, request, session, url_for
from flask_login import login_user
from msgspec import Meta, Struct

from diglot_core.model.errors import ForbiddenError, NotFoundError, SignInError
from diglot_core.model.roles import AccountRole
from diglot_core.model.saved import Saved
from diglot_core.model.schemas import Short
from diglot_core.store.accounts import SHORTEST_PASSWORD, normal_name
from diglot_core.store.edits.log import EditLog
from diglot_core.store.policy import policy_version, set_policy
from portal.accounts.access import (
    Login,
    api_post,
    current_accounts,
    keeps_accounts,
    limiter,
    needs,
    signed_in,
)
from portal.accounts.cookies import current_policy
from portal.endpoints import PREFIX, typed
from portal.site import current_corpus, current_site

blueprint = Blueprint("accounts", __name__)
_OWN_PATH = re.compile(r"/(?![/\\])\S*")
Password = Annotated[str, Meta(max_length=1000)]


class Credentials(Struct, frozen=True):
    name: Short
    password: Password


class NewPassword(Struct, frozen=True):
    old: Password
    new: Password


class AccountName(Struct, frozen=True):
    name: Short


class NewAccount(Credentials, frozen=True):
    role: AccountRole


class Member(Struct, frozen=True):
    name: Short
    role: AccountRole


class NewRole(Member, frozen=True):
    seen: Annotated[AccountRole | None, Meta(description="The role that you saw.")] = None


class PolicyChange(Struct, frozen=True):
    """A setting that is left out stays as it is."""

    private: bool | None = None
    double_scoring: bool | None = None
    seen: Annotated[int, Meta(ge=0, description="The last settings change you saw.")] | None = None


@blueprint.get("/sign-in")
def sign_in_page() -> str:
    if not current_policy().secret:
        raise NotFoundError(
            "This portal has no accounts yet. Its owner makes the first, with the link that the "
            "server showed when it started."
        )
    onward = request.args.get("next", "")
    if not (_OWN_PATH.fullmatch(onward) and onward.isprintable()):
        onward = url_for("home.page")
    return render_template("editing/sign_in.html", onward=onward)


@blueprint.get("/accounts")
@needs(AccountRole.ADMIN)
def page() -> str:
    accounts, home = current_accounts().all(), current_site().settings.library_home
    with current_corpus().store.database.reading() as connection:
        version = policy_version(EditLog(connection))
    return render_template(
        "editing/accounts.html",
        accounts=accounts,
        shortest=SHORTEST_PASSWORD,
        version=version,
        is_library=home == current_site().settings.folder,
        keeps_accounts=keeps_accounts(),
    )


@blueprint.get("/password")
@needs(AccountRole.GUEST)
def password_page() -> str:
    return render_template("editing/password.html", shortest=SHORTEST_PASSWORD)


def _name_tried() -> str:
    body = request.get_json(force=True, silent=True)
    return ascii(normal_name(str(body.get("name")))[:40]) if isinstance(body, dict) else "?"


def _has_failed(response: object) -> bool:
    return getattr(response, "status_code", None) == 401


def _is_forbidden(response: object) -> bool:
    return getattr(response, "status_code", None) == 403


@blueprint.post(f"{PREFIX}/session")
@needs(None)
@limiter.limit("30 per 10 minutes", deduct_when=_has_failed)
@limiter.limit("5 per 5 minutes", key_func=_name_tried, deduct_when=_has_failed)
@typed
def sign_in(body: Credentials) -> Member:
    """Sign in. The cookie and the CSRF token come from /sign-in."""
    account = current_accounts().authenticate(body.name, body.password)
    if account is None:
        raise SignInError("The name or the password is wrong.")
    login_user(Login(account))
    return Member(account.name, account.role)


@api_post(blueprint, f"{PREFIX}/session/end", AccountRole.GUEST)
def sign_out() -> None:
    """Sign out, in every browser."""
    current_accounts().sign_out(signed_in().name)
    session.clear()


@api_post(blueprint, f"{PREFIX}/accounts", AccountRole.ADMIN)
def add(body: NewAccount) -> None:
    """Make an account."""
    current_accounts().add(body.name, body.role, body.password)


@api_post(blueprint, f"{PREFIX}/accounts/role", AccountRole.ADMIN)
def set_role(body: NewRole) -> Saved:
    """Give an account another role."""
    if normal_name(body.name) == signed_in().name:
        raise ForbiddenError("Another admin must change your role.")
    return Saved(0, changed=current_accounts().set_role(body.name, body.role, body.seen))


@blueprint.post(f"{PREFIX}/session/password")
@needs(AccountRole.GUEST)
@limiter.limit("5 per 5 minutes", key_func=lambda: signed_in().name, deduct_when=_is_forbidden)
@typed
def change_password(body: NewPassword) -> Saved:
    """Change your own password, and sign out in every other browser."""
    accounts, name = current_accounts(), signed_in().name
    if not accounts.authenticate(name, body.old):
        raise ForbiddenError("The present password is wrong.")
    accounts.set_password(name, body.new)
    login_user(Login(accounts.named(name)))
    return Saved(0)


@api_post(blueprint, f"{PREFIX}/accounts/password", AccountRole.ADMIN)
def set_password(body: Credentials) -> Saved:
    """Give another account a new password."""
    _check_may_change(body.name)
    current_accounts().set_password(body.name, body.password)
    return Saved(0)


@api_post(blueprint, f"{PREFIX}/accounts/removal", AccountRole.ADMIN)
def remove(body: AccountName) -> Saved:
    """Remove another account. Its edits stay."""
    _check_may_change(body.name)
    current_accounts().remove(body.name)
    return Saved(0)


def _check_may_change(name: str) -> None:
    if not keeps_accounts():  # it may have roles in other corpora
        raise ForbiddenError("Do this in the accounts of the whole library.")
    if normal_name(name) == signed_in().name:
        raise ForbiddenError("Another admin must do this to your account.")


@api_post(blueprint, f"{PREFIX}/policy", AccountRole.ADMIN)
def policy(body: PolicyChange) -> Saved:
    """Say whether reading needs an account, and whether two editors score each translation."""
    if current_site().settings.folder == current_site().settings.library_home:
        raise NotFoundError("Each corpus has settings of its own, and the library has none.")
    database = current_corpus().store.database
    switches = {"private": body.private, "double_scoring": body.double_scoring}
    return set_policy(database, signed_in().name, body.seen, **switches)
