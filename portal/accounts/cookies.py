"""The signed cookie. Its key is the corpus's own, and exists only once an account does."""

from urllib.parse import urlsplit

from flask import Flask, Request, g, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface

from diglot_core.model.errors import DiglotError
from diglot_core.store.policy import Policy, read_policy
from portal.site import current_corpus

_THIS_COMPUTER = "localhost", "127.0.0.1", "::1"


class CorpusSessions(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        if request.path.startswith(f"{app.static_url_path}/"):
            return None
        try:
            g.policy = read_policy(current_corpus().store.database)
        except DiglotError:
            return None  # the guard meets the same error, and refuses the request
        app.secret_key = g.policy.secret or None
        return super().open_session(app, request)

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure or urlsplit(request.host_url).hostname not in _THIS_COMPUTER


def current_policy() -> Policy:
    """For showing pages, error pages too. The guard does not rely on it."""
    policy: Policy = g.get("policy") or Policy()
    return policy
