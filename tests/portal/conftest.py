"""The portal over the sample: as a test client, as a real `diglot serve`, and in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from portal import create_app
from tests.support import unavailable

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def client_of():
    def make(corpus):
        app = create_app(corpus.settings)
        app.testing = True  # a 500 raises
        return app.test_client()

    return make


@pytest.fixture
def client(client_of, embedded_sample):
    return client_of(embedded_sample)


@pytest.fixture(scope="session")
def serving():
    """`with serving(folder) as url:` runs `diglot serve` from outside the checkout."""

    @contextmanager
    def serve(folder, option="--corpus"):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [sys.executable, "-m", "diglot", "serve", option, folder, "--port", str(port)]
        with subprocess.Popen(command, cwd=folder.parent, stderr=subprocess.PIPE, text=True) as run:
            try:
                url = f"http://127.0.0.1:{port}"
                assert url in run.stderr.readline()
                yield url
            finally:
                run.terminate()

    return serve


@pytest.fixture(scope="session")
def live_url(serving, embedded_sample):
    with serving(embedded_sample.settings.folder) as url:
        yield url


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("DIGLOT_TEST_CHROMIUM") or shutil.which("chromium")
    if not path:
        unavailable("install chromium, or set DIGLOT_TEST_CHROMIUM to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@pytest.fixture
def open_page(browser, live_url):
    """Takes the options of Playwright's new_page. A script's error or a policy breach fails."""
    pages, problems = [], []

    def make(**options):
        page = browser.new_page(**{"base_url": live_url, "locale": "en", **options})
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda said: said.type == "error" and problems.append(said.text))
        pages.append(page)
        return page

    yield make
    for page in pages:
        page.close()
    assert not problems
