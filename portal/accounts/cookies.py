"""Signs the session cookie with the corpus's secret, which its first account creates."""

from urllib.parse import urlsplit

from flask import Flask, Request, g, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface

from diglot_core.model.errors import DiglotError
from diglot_core.store.policy import Policy
from portal.accounts.owner import is_this_computer
from portal.site import current_site


class CorpusSessions(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        if request.path.startswith(f"{app.static_url_path}/"):
            return None
        try:
            g.policy = current_site().corpus.policy()
        except DiglotError:
            return None  # the guard meets the same error, and refuses the request
        app.secret_key = g.policy.secret or None
        return super().open_session(app, request)

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure or not is_this_computer(urlsplit(request.host_url).hostname)


def current_policy() -> Policy:
    """Returns the corpus's policy, or the default if it is unreadable. Not for access checks."""
    policy: Policy = g.get("policy") or Policy()
    return policy
