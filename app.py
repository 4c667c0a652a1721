"""The WSGI entry: `gunicorn app:app`. Settings come from the environment."""

from diglot_core.model.settings import Settings
from portal import create_app

app = create_app(Settings.from_environment())
