"""Diglot installed away from its checkout."""

import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

import pytest

ROOT = Path(__file__).parents[2]


def check(*command, **options):
    finished = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed afresh."""
    folder = tmp_path_factory.mktemp("source") / "diglot"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "*-corpus"))
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.org"
    for command in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]:
        check(*git, *command, cwd=folder)
    return folder


def fetch(url):
    for _ in range(300):
        try:
            with urlopen(url, timeout=30) as reply:
                return reply.read().decode()
        except URLError as error:
            if not isinstance(error.reason, ConnectionRefusedError):
                raise
            time.sleep(0.1)
    raise TimeoutError(url)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_add_and_serve_work_once_installed(repository, tmp_path, monkeypatch, origin):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    pip, quick = (sys.executable, "-m", "pip"), ("--no-deps", "--no-build-isolation")
    # Diglot gets an environment of its own, and borrows the libraries of this one.
    venv.create(tmp_path / "env", symlinks=True)
    packages = next((tmp_path / "env").glob("lib/*/site-packages"))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    source = f"git+{repository.as_uri()}"
    if origin == "wheel":
        check(*pip, "wheel", *quick, "--wheel-dir", tmp_path, repository)
        (source,) = tmp_path.glob("*.whl")
    check(
        *pip,
        "--python",
        tmp_path / "env/bin/python",
        "install",
        "--ignore-installed",
        *quick,
        source,
    )
    where = check(tmp_path / "env/bin/python", "-c", "import portal; print(portal)", cwd=tmp_path)
    assert str(packages) in where

    diglot, sample = tmp_path / "env/bin/diglot", packages / "diglot/sample"
    check(diglot, "add", sample / "lighthouse.ru.txt", sample / "lighthouse.zh.txt", cwd=tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([diglot, "serve", "--port", str(port)], cwd=tmp_path) as server:
        try:
            page = fetch(f"http://127.0.0.1:{port}/search?q=%D0%BC%D0%B0%D1%8F%D0%BA")
            assert "灯塔" in page
            stylesheet = page.split('rel="stylesheet" href="')[1].split('"')[0]
            assert "{" in fetch(f"http://127.0.0.1:{port}{stylesheet}")
        finally:
            server.terminate()


def test_searching_and_serving_need_none_of_the_indexer(embedded_sample):
    program = (
        "import sys\n"
        "for name in 'torch transformers numba safetensors'.split():\n"
        "    sys.modules[name] = None\n"
        "import portal, diglot\n"
        "diglot = diglot.Diglot(sys.argv[1])\n"
        "client = portal.create_app(diglot.settings).test_client()\n"
        "print(client.get('/search?q=ключ&context=Дверь').status_code, diglot.search('мир').exact)"
    )
    assert check(sys.executable, "-c", program, embedded_sample.settings.folder) == "200 True\n"
