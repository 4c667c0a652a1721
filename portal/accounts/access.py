"""Checks each request's role, how much of the corpus it may see, and its CSRF token."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

from flask import Blueprint, Flask, Response, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from flask_login import LoginManager, current_user
from flask_wtf import CSRFProtect

from diglot_core.corpus import Corpus
from diglot_core.model.errors import ForbiddenError, SignInError
from diglot_core.model.roles import AccountRole
from diglot_core.store.accounts import Account, Accounts
from portal.accounts import attempts
from portal.accounts.cookies import CorpusSessions, current_policy
from portal.accounts.owner import is_from_this_computer
from portal.endpoints import API_PATHS, typed
from portal.site import current_site

View = TypeVar("View", bound=Callable[..., Any])

limiter = Limiter(get_remote_address, storage_uri=attempts.URI)
_csrf = CSRFProtect()
_READS = "GET", "HEAD", "OPTIONS"
_NEVER_PRIVATE = (
    "health.health",
    "accounts.sign_in_page",
    "accounts.sign_in",
    "accounts.sign_out",
    "tools.search_description",
)
_CONFIG = {
    "MAX_CONTENT_LENGTH": 2_000_000,
    "PERMANENT_SESSION_LIFETIME": timedelta(days=14),
    "SESSION_COOKIE_NAME": "diglot",
    "SESSION_COOKIE_SAMESITE": "Lax",
    "SESSION_PROTECTION": None,
    "WTF_CSRF_CHECK_DEFAULT": False,  # the guard checks, after the role
    "WTF_CSRF_TIME_LIMIT": None,  # an editing page may stay open for hours
}


class Login(NamedTuple):
    """Adapts an account to Flask-Login's user interface."""

    account: Account
    is_active: bool = True
    is_authenticated: bool = True

    def get_id(self) -> str:
        return self.account.stamp


def install(app: Flask) -> None:
    app.config.update(_CONFIG)
    app.session_interface = CorpusSessions()
    LoginManager(app, add_context_processor=False).user_loader(_load)
    _csrf.init_app(app)
    app.before_request(_guard)
    limiter.init_app(app)
    app.after_request(_keep_from_caches)
    app.jinja_env.globals.update(
        current_account=current_account, may=may, policy=current_policy, sign_in_url=sign_in_url
    )


def needs(role: AccountRole | None) -> Callable[[View], View]:
    """Sets the lowest role that may use a view. Writes default to admin; None opens one to all."""

    def mark(view: View) -> View:
        vars(view)["role"] = role
        return view

    return mark


def only_reads(view: View) -> View:
    """Marks a POST that changes nothing, and so is open to whoever may read."""
    vars(view)["only_reads"] = True
    return view


def api_post(
    blueprint: Blueprint, path: str, role: AccountRole = AccountRole.EDITOR
) -> Callable[[Callable[..., object]], Any]:
    """Routes a POST to a `typed` view that needs a role."""
    return lambda view: blueprint.post(path)(needs(role)(typed(view)))


def role_for(view: Callable[..., Any], default: AccountRole | None = None) -> AccountRole | None:
    role: AccountRole | None = vars(view).get("role", default)
    return role


def current_accounts() -> Accounts:
    return current_site().corpus.accounts


def keeps_accounts() -> bool:
    """False for a corpus in a library, which only gives roles to the library's accounts."""
    return current_accounts().database is current_site().corpus.store.database


def current_account() -> Account | None:
    return getattr(current_user, "account", None) if current_policy().secret else None


def signed_in() -> Account:
    if account := current_account():
        return account
    raise SignInError("Sign in first.")


def may(role: str) -> bool:
    account = current_account()
    return account is not None and account.has_role(role)


def sign_in_url() -> str:
    """Leads back to this page."""
    return url_for("accounts.sign_in_page", next=request.script_root + request.full_path)


def _load(stamp: str) -> Login | None:
    account = current_accounts().stamped(stamp)
    return Login(account) if account else None


def is_member(corpus: Corpus) -> bool:
    """Whether the request's cookie or API token is of an account with a role in this corpus."""
    account = current_account()
    if account and corpus is not current_site().corpus:
        account = corpus.accounts.stamped(account.stamp)
    if not account and (token := _token()):
        account = corpus.accounts.with_token(token)
    return account is not None and account.has_role(AccountRole.READER)


def has_full_access(corpus: Corpus) -> bool:
    """Members have it, and so has the owner of a portal that has no accounts to sign in with."""
    if "jsoncallback" in request.args:  # any site's page can read such a reply
        return False
    return is_member(corpus) if current_policy().secret else is_from_this_computer()


def _guard() -> ResponseReturnValue | None:
    if request.endpoint in (None, "static") or request.blueprint == "claiming":
        return None
    corpus = current_site().corpus
    policy = g.policy = g.get("policy") or corpus.policy()
    view = current_app.view_functions[str(request.endpoint)]
    is_write = request.method not in _READS and "only_reads" not in vars(view)
    role = role_for(view, AccountRole.ADMIN if is_write else None)
    if not policy.secret and (role or is_write):
        raise ForbiddenError(
            "This portal has no accounts yet. Its owner makes the first, with the link that the "
            "server showed when it started."
        )
    g.has_full_access = has_full_access(corpus)
    is_private = policy.private and request.endpoint not in _NEVER_PRIVATE
    if is_private and not (g.has_full_access or is_member(corpus)):
        if _token() and not current_account():
            raise SignInError(
                "The API token is wrong or revoked. Make one on the page for translators."
            )
        role = AccountRole.READER if role in (None, AccountRole.GUEST) else role
    if role and not current_account() and not request.path.startswith(API_PATHS):
        return redirect(sign_in_url())
    if role and not signed_in().has_role(role):
        raise ForbiddenError("This needs another role: %(role)s.", role=role)
    if is_write:
        _csrf.protect()
    return None


def _token() -> str | None:
    """An API token only reads. It comes as a bearer token, or as the password in a URL."""
    given = request.authorization
    is_read = request.method in _READS and request.path.startswith(API_PATHS)
    return given.token or given.password if given and is_read else None


def _keep_from_caches(response: Response) -> Response:
    if (current_account() or _token()) and not response.cache_control.no_store:
        response.headers["Cache-Control"] = "private, no-cache"
    if response.status_code == 401 and request.blueprint == "tmserver":
        response.headers["WWW-Authenticate"] = 'Basic realm="Diglot"'  # some clients wait for it
    return response
