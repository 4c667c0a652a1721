"""The WSGI entry: `gunicorn app:app`. Settings come from the environment."""

import os
import sys

from diglot_core.model.settings import Settings
from portal import create_app
from portal.accounts.claiming import claim_path
from portal.library import create_library
from portal.site import site_of

if library := os.environ.get("DIGLOT_LIBRARY"):
    app = create_library(Settings.from_environment(library))
else:
    app = create_app(Settings.from_environment())
if claim := claim_path(site_of(app).settings):
    print(f"To make the first account, open /{claim}", file=sys.stderr)
