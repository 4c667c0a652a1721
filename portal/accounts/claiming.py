"""Makes a portal's first admin. The proof of ownership is a key in the corpus's folder."""

import secrets
from contextlib import suppress
from pathlib import Path

from flask import (
    Blueprint,
    Response,
    current_app,
    make_response,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.sessions import SecureCookieSession
from flask.typing import ResponseReturnValue

from diglot_core.corpus import Corpus
from diglot_core.model.errors import DiglotError, ForbiddenError, InputError, NotFoundError
from diglot_core.model.roles import AccountRole
from diglot_core.model.settings import LIBRARY_HOME, Settings
from diglot_core.store.accounts import SHORTEST_PASSWORD, Account
from diglot_core.system.files import make_private_file, make_private_folder
from portal.localisation import translated
from portal.site import current_site

blueprint = Blueprint("claiming", __name__)
_KEY_FILE = "claim-key"


def claim_path(settings: Settings) -> str | None:
    """The path of the owner's link, or None if the portal has an owner or cannot get one."""
    corpus, file = Corpus(settings), _key_file(settings)
    try:
        if not _awaits_owner(corpus):
            return None
        make_private_folder(settings.folder)
        with corpus.store.database.lock("claim"):
            make_private_file(file)
            if not file.read_text():
                file.write_text(secrets.token_hex(16))
        return f"claim?key={file.read_text().strip()}"
    except (DiglotError, OSError):
        return None
    finally:
        corpus.store.database.close()


@blueprint.app_template_global()
def can_be_claimed() -> bool:
    with suppress(DiglotError):
        return _key_file(current_site().settings).exists() and _awaits_owner(current_site().corpus)
    return False


@blueprint.route("/claim", methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    if not can_be_claimed():
        if current_site().corpus.policy().secret and request.method == "GET":
            return redirect(url_for("accounts.sign_in_page"))
        raise NotFoundError("This portal cannot be claimed. It may have an owner already.")
    problem = ""
    if request.method == "POST":
        try:
            return _signed_in_as(_claim(current_site().corpus))
        except (InputError, ForbiddenError) as error:
            problem = translated(error)
    settings = current_site().settings
    file = f"{LIBRARY_HOME}/{_KEY_FILE}" if settings.library_home else _KEY_FILE
    form = render_template(
        "editing/claim.html", problem=problem, shortest=SHORTEST_PASSWORD, file=file
    )
    return form, 400 if problem else 200, {"Cache-Control": "no-store"}


def _claim(corpus: Corpus) -> Account:
    key, name, password, again = (
        request.form.get(n, "") for n in ("key", "name", "password", "again")
    )
    accounts, file = corpus.accounts, _key_file(corpus.settings)
    with corpus.store.database.lock("claim"):
        right = file.read_text().strip() if file.exists() else ""
        if not right or not secrets.compare_digest(key.strip().encode(), right.encode()):
            raise ForbiddenError("The key is wrong. Copy it from the server's console or folder.")
        if password != again:
            raise InputError("The two passwords differ.")
        if accounts.authenticate(name, password):
            accounts.set_role(name, AccountRole.ADMIN)
        else:
            accounts.add(name, AccountRole.ADMIN, password)
        file.unlink()
    return accounts.named(name)


def _signed_in_as(account: Account) -> Response:
    """Sets the cookie itself: when this request began, there was no secret to sign one with."""
    corpus = current_site().corpus
    may_upload = not (corpus.settings.library_home or corpus.store.langs())
    response = make_response(redirect(url_for("uploads.new" if may_upload else "home.page"), 303))
    current_app.secret_key = corpus.policy().secret
    session = SecureCookieSession()
    session["_user_id"] = account.stamp  # Flask-Login's key
    current_app.session_interface.save_session(current_app, session, response)
    return response


def _awaits_owner(corpus: Corpus) -> bool:
    """A library may have accounts before it has an admin: those that its corpora brought."""
    if home := corpus.settings.library_home:
        return home == corpus.settings.folder and not corpus.accounts.has_admin()
    return not corpus.accounts.all()


def _key_file(settings: Settings) -> Path:
    return settings.folder / _KEY_FILE
