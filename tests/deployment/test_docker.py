"""The Compose file as Compose reads it, and the images' commands, run without a Docker engine."""

import json
import os
import re
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from diglot_core.model.settings import Settings
from tests.deployment.processes import ROOT, eventually, free_port, start
from tests.editors import small_corpus
from tests.support import unavailable

DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
STAGES = dict(re.findall(r"^FROM \S+ AS (\w+)\n(.*?)(?=^FROM|\Z)", DOCKERFILE, re.M | re.S))
PASSWORDS = {"POSTGRES_PASSWORD": "first", "ELASTIC_PASSWORD": "second"}


def read_compose(**variables):
    program = os.environ.get("DIGLOT_TEST_COMPOSE") or shutil.which("docker-compose")
    if not program:
        unavailable("install docker-compose, or set DIGLOT_TEST_COMPOSE to its path")
    command = [program, "--env-file", os.devnull, "--profile", "*", "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, check=False)


@pytest.fixture(scope="module")
def services():
    read = read_compose(**PASSWORDS)
    assert (read.returncode, read.stderr) == (0, b"")
    return json.loads(read.stdout)["services"]


@pytest.mark.parametrize("name", PASSWORDS)
def test_there_is_no_default_password(name):
    read = read_compose(**PASSWORDS | {name: ""})
    assert read.returncode
    assert name.encode() in read.stderr


def test_only_the_portal_is_published_and_nothing_runs_as_root(services):
    published = {name: service["ports"] for name, service in services.items() if "ports" in service}
    assert {name: ports[0]["host_ip"] for name, ports in published.items()} == {
        "portal": "127.0.0.1"
    }
    for service in services.values():
        user = service.get("user") or re.search("USER (.+)", STAGES[service["build"]["target"]])[1]
        assert user.split(":")[0] not in ("0", "root")
        assert any(volume["type"] == "volume" for volume in service["volumes"])


def test_images_are_pinned_and_servers_are_waited_for(services):
    servers = {name: service for name, service in services.items() if "image" in service}
    images = [re.search(r"FROM (\S+)", DOCKERFILE)[1], *(s["image"] for s in servers.values())]
    assert [bool(re.search(r":\d+\.\d+", image)) for image in images] == [True] * 3
    assert all(server["healthcheck"]["test"] for server in servers.values())
    for name in services.keys() - servers.keys():
        urls = (services[name]["environment"][f"DIGLOT_{x}_URL"] for x in ("DATABASE", "SEARCH"))
        assert {urlsplit(url).hostname for url in urls} == set(services[name]["depends_on"])
    assert {name for name, each in services.items() if "profiles" not in each} == {
        *servers,
        "portal",
        "worker",
    }


def test_the_containers_commands_work(services, tmp_path, new_database, official_url):
    def listed(stage, instruction):
        return json.loads(re.search(rf"^{instruction} .*?(\[.*\])$", STAGES[stage], re.M)[1])

    settings = Settings(tmp_path, official_url, database_url=new_database())
    variables = dict(re.findall(r"(DIGLOT_\w+)=(\S+)", STAGES["portal"]))
    variables |= {k: v for k, v in services["portal"]["environment"].items() if "URL" not in k}
    variables |= {"DIGLOT_HOST": "127.0.0.1", "DIGLOT_PORT": str(free_port())}
    check = [sys.executable, *listed("portal", "HEALTHCHECK")[1:]]

    def is_healthy():
        return not subprocess.run(check, env=variables, capture_output=True, check=False).returncode

    assert listed("base", "ENTRYPOINT") == ["diglot"]
    assert not is_healthy()
    portal = start(settings, *listed("portal", "CMD"), **variables)
    worker = start(settings, *services["worker"]["command"])
    try:
        assert "Waiting for work from the database" in worker.stdout.readline()
        eventually(is_healthy)
        small_corpus(settings)
        assert start(settings, *listed("indexer", "CMD")).communicate()[0].startswith("Linked 0")
        assert (is_healthy(), worker.poll()) == (True, None)
    finally:
        for process in portal, worker:
            process.terminate()
    assert '"path": "/healthz"' in portal.communicate()[0]
    worker.communicate()
