"""The ways to start the portal that need neither make nor gunicorn."""

import subprocess
import sys
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

import pytest

from tests.deployment.processes import free_port

WITHOUT_GUNICORN = "import sys; sys.modules['gunicorn'] = None; from diglot.cli import main; main()"


def first_page(*command):
    port = str(free_port())
    with subprocess.Popen(
        [sys.executable, *command, "--port", port], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert any(line.startswith("Diglot is at") for line in process.stderr)
            address, q = f"http://127.0.0.1:{port}", quote("ключ")
            with pytest.raises(HTTPError, match="404"):
                urlopen(f"{address}/nowhere")
            with urlopen(f"{address}/api/v1/export?format=tsv&q={q}") as export:
                assert "钥匙" in export.read().decode()
            with urlopen(f"{address}/search?q={q}") as page:
                return page.headers["Server"], page.read().decode()
        finally:
            process.terminate()


def test_without_gunicorn_waitress_serves(sample_copy):
    folder = sample_copy.settings.folder
    server, page = first_page("-c", WITHOUT_GUNICORN, "serve", "--corpus", folder)
    assert (server, "钥匙" in page) == ("waitress", True)


def test_the_demo_adds_the_sample_and_serves_it(tmp_path):
    _, page = first_page("-m", "diglot", "demo", "--corpus", tmp_path / "demo")
    assert "Everyday sentences (model-written)" in page
