"""Costly requests and slow clients, against real servers."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection, IncompleteRead
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

import pytest
from python_calamine import CalamineWorkbook

from diglot_core.corpus import Corpus
from diglot_core.model.pairs import Link
from diglot_core.model.roles import AccountRole
from diglot_core.model.settings import Settings
from diglot_core.store.accounts import Accounts
from portal.load.views import visitor_at
from tests.deployment.processes import ROOT, Visitor, environment_of, eventually, free_port
from tests.editors import PASSWORD
from tests.support import unavailable
from tests.synthetic import pair_of, publish

PAIRS = 6000
CSV, XLSX = (f"/api/v1/export?q=дом&format={kind}" for kind in ("csv", "xlsx"))
CUT_SHORT = IncompleteRead, ConnectionResetError
GUNICORN = "-m gunicorn app:app --preload --threads 4 --limit-request-line 8190"
_SERVE = "from portal.load import scheduler, worker; {}; from diglot.cli import main; main()"
_NGINX = """daemon off; master_process off; pid pid; events {{}}
http {{
    access_log off; client_body_temp_path .; proxy_temp_path .;
    fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{}; location / {{ proxy_pass http://127.0.0.1:{}; }} }}
}}"""


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    """Its CSV is larger than a connection's buffers."""
    corpus = Corpus(Settings(tmp_path_factory.mktemp("load")))
    rest, link = "стоит на берегу реки " * 8, Link(0, 0, 0.99, 0.95)
    pairs = [pair_of(f"Дом {rest}{n}", f"房子{n}", link) for n in range(PAIRS)]
    publish(corpus, [*pairs, pair_of("Чай", "茶", link)], access="open")
    corpus.index.catch_up()
    return corpus.settings


class Server:
    def __init__(self, port, process, folder, clients):
        self.port, self.process, self.folder, self._clients = port, process, folder, clients

    def connect(self):
        client = self._clients.enter_context(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
        client.settimeout(60)
        client.connect(("127.0.0.1", self.port))
        return client

    def ask(self, path, visitor=0, **headers):
        """Reads nothing yet."""
        connection = HTTPConnection("127.0.0.1")
        connection.sock = self.connect()
        headers["X-Forwarded-For"] = f"192.0.2.{visitor}"
        connection.request("GET", quote(path, safe="/?&="), headers=headers)
        return connection

    def get(self, path, visitor=0, **headers):
        return self.ask(path, visitor, **headers).getresponse()

    def answers_pages(self):
        for path in ("/healthz", "/search?q=чай") * 3:
            connection = self.ask(path)
            connection.sock.settimeout(4)
            assert connection.getresponse().status == 200
        return True

    def listens(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def statuses(self, path):
        lines = map(json.loads, (self.folder / "requests").read_text().splitlines())
        return [line["status"] for line in lines if line["path"] == path]

    def scratch(self):
        return list((self.folder / "tmp").glob("diglot-*"))

    def worker(self):
        pid = self.process.pid
        return int(Path(f"/proc/{pid}/task/{pid}/children").read_text())


@pytest.fixture
def serve(settings, tmp_path):
    """Starts `diglot serve`, after statements that shorten its limits. No traceback may follow."""
    (tmp_path / "tmp").mkdir()
    variables = {"DIGLOT_PROXIES": "1", "DIGLOT_REQUEST_LOG": str(tmp_path / "requests")}
    variables |= {**os.environ, **environment_of(settings), "TMPDIR": str(tmp_path / "tmp")}
    with ExitStack() as stack:
        output = stack.enter_context((tmp_path / "output").open("w"))

        def run(port, command):
            process = subprocess.Popen(command, cwd=ROOT, env=variables, stderr=output)
            stack.callback(process.wait, 60)
            stack.callback(process.terminate)
            server = Server(port, process, tmp_path, stack)
            eventually(server.listens)
            return server

        def start(limits="pass", *, workers=1, plain=False, proxied=False):
            port, front = free_port(), free_port()
            words = ["-c", _SERVE.format(limits), "serve", f"--port={port}", f"--workers={workers}"]
            if plain:
                words = [*GUNICORN.split(), f"--bind=127.0.0.1:{port}", "--no-control-socket"]
            server = run(port, [sys.executable, *words])
            if proxied:
                nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
                (tmp_path / "nginx.conf").write_text(_NGINX.format(front, port))
                options = "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"
                server.port = run(front, [nginx or unavailable("install nginx"), *options]).port
            assert server.get("/search?q=чай").status == 200
            return server

        yield start
    assert "Traceback" not in (tmp_path / "output").read_text()


def rows_of(content):
    if content.startswith(b"PK"):
        workbook = CalamineWorkbook.from_filelike(BytesIO(content))
        return workbook.get_sheet_by_index(0, load_merged_cells=False).height - 1
    return content.count(b"\n") - 1


@pytest.mark.parametrize("setup", [{"workers": 2}, {"workers": 1}, {"plain": True}], ids=str)
def test_stalled_and_cancelled_exports_hold_up_nobody(serve, setup):
    server = serve(**setup)
    stalled = [server.get(CSV, visitor) for visitor in range(1, 13)]
    assert [reply.status for reply in stalled] == [200] * 12
    workbooks = [server.ask(XLSX, visitor) for visitor in range(13, 23)]
    eventually(lambda: len(server.scratch()) == 10)
    assert server.answers_pages()
    for connection in workbooks:
        connection.close()
    eventually(lambda: server.statuses("/api/v1/export") == [499] * 10)
    assert server.scratch() == []
    assert server.answers_pages()
    assert rows_of(stalled[0].read()) == PAIRS


def test_a_class_is_not_refused_and_one_visitor_gets_three_exports(serve):
    server = serve()
    paths = [CSV, XLSX, CSV, *["/api/v1/search?q=берегу реки 7"] * 15]
    paths += ["/api/v1/search?q=дом стоит"] * 15
    with ThreadPoolExecutor(len(paths)) as visitors:
        replies = visitors.map(lambda path: server.get(path).read(), paths)
        assert server.answers_pages()
        replies = list(replies)
    assert list(map(rows_of, replies[:3])) == [PAIRS] * 3
    assert [json.loads(reply)["total"] for reply in replies[3:]] == [1] * 15 + [PAIRS] * 15


def test_costly_queries_are_bounded_and_plain_lookups_are_not(serve):
    server = serve("scheduler.QUERIES = scheduler.WAIT_SECONDS = 0")
    costly = "search?q=дом стоит", 'search?q=[pos="NOUN"]', "search?q=дом&limit=1000"
    for path in *costly, "search?q=дом&sort=left", "search?q=*ай", "collocations?q=чай":
        for reply in server.get(f"/{path}"), server.get(f"/api/v1/{path}"):
            assert (reply.status, reply.headers["Retry-After"]) == (503, "30"), path
    for path in "/frequency", "/compare", "/api/v1/frequencies", "/api/v1/comparison":
        assert server.get(f"{path}?q=дом").status == 503
    for path in "/", "/search?q=дом", "/search?q=дом&context=Дом стоит", "/search?q=ча*", CSV:
        assert server.get(path).status == 200, path


def test_every_kind_of_download_is_bounded(serve, settings):
    Accounts(Corpus(settings).store.database).add("editor", AccountRole.EDITOR, PASSWORD)
    editor = Visitor(f"http://127.0.0.1:{serve('scheduler.MOST_WAITING = 0').port}")
    assert editor.sign_in("editor") == 200
    for path in "/api/v1/export", "/api/v1/wordlist/export", "/edit/gold.txt":
        assert editor.get(path, q="чай")[0] == 503, path


def test_a_query_whose_visitor_left_is_dropped(serve):
    server = serve()
    for visitor in range(6):
        server.ask("/collocations?q=дом", visitor).close()
    eventually(lambda: server.statuses("/collocations") == [499] * 6)


def test_one_visitor_gets_only_a_share_of_the_downloads(serve):
    server = serve("scheduler.DOWNLOADS = 9; scheduler.WAIT_SECONDS = 1")
    own = [server.ask(CSV, 1) for _ in range(8)]
    assert [connection.getresponse().status for connection in own] == [200] * 8
    refused = server.get(CSV, 1)
    assert (refused.status, refused.headers["Retry-After"]) == (429, "30")
    assert "too many downloads" in json.load(refused)["message"]
    assert server.get(CSV, 2).status == 200
    chromium = "text/html,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"
    browser = {"Accept": chromium, "Accept-Language": "ru"}
    for visitor, status, text in (1, 429, "Из вашей сети"), (3, 503, "через полминуты"):
        page = server.get(XLSX, visitor, **browser)
        assert page.status == status
        assert text in page.read().decode()
    waiting = server.ask(CSV, 3)
    own[0].sock.shutdown(socket.SHUT_RDWR)
    own[0].close()
    assert rows_of(waiting.getresponse().read()) == PAIRS


def test_a_stalled_download_is_cut_and_a_slow_one_finishes(serve):
    server = serve("worker.STALL_SECONDS = 1; scheduler.DOWNLOADS = 1")
    stalled, slow, content = server.get(CSV), server.get(CSV), b""
    while piece := slow.read(1 << 16):
        content += piece
        time.sleep(0.1)
    assert rows_of(content) == PAIRS
    with pytest.raises(CUT_SHORT):
        stalled.read()


def test_idle_and_half_sent_connections_hold_no_page_up_and_are_dropped(serve):
    server = serve("worker.RECEIVE_SECONDS = 6")
    starts = (
        b"",
        b"GET / HTTP/1.1\r\nHo",
        b"POST /api/v1/session HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{",
        b"POST /sign-in HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n9\r\na",
    )
    clients = [server.connect() for _ in range(40)]
    for client, start in zip(clients, starts * 10, strict=True):
        client.sendall(start)
    for _ in range(10):  # these are answered, and then never close their end
        server.connect().sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
    assert server.answers_pages()
    assert [client.recv(1) for client in clients] == [b""] * 40
    assert server.statuses("/api/v1/session") == []


def test_behind_nginx_a_cancelled_workbook_stops(serve):
    server = serve(proxied=True)
    connection = server.ask(XLSX)
    eventually(server.scratch)
    connection.close()
    eventually(lambda: server.statuses("/api/v1/export") == [499])
    assert server.scratch() == []
    assert rows_of(server.get(CSV).read()) == PAIRS


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_behind_nginx_a_download_cut_short_does_not_look_complete(serve, ending):
    server = serve(proxied=True)
    replies = [connection.getresponse() for connection in [server.ask(CSV) for _ in range(4)]]
    os.kill(server.worker(), ending)
    with pytest.raises(CUT_SHORT):
        replies[-1].read()


def test_no_temporary_files_outlast_a_stop_or_a_kill(serve):
    server = serve()
    server.ask(XLSX)
    eventually(lambda: server.scratch() and len(list(server.scratch()[0].iterdir())) > 1)
    os.kill(server.worker(), signal.SIGKILL)
    (left,) = server.scratch()
    os.utime(left, (0, 0))
    connection = server.ask(XLSX)
    eventually(lambda: server.scratch() not in ([], [left]) and not left.exists())
    server.process.terminate()
    assert connection.getresponse().status == 503
    assert server.scratch() == []


def test_an_ipv6_network_is_one_visitor():
    assert visitor_at("2001:db8::1") == visitor_at("2001:db8::2") != visitor_at("2001:db8:1::1")
    assert [visitor_at(a) for a in ("::ffff:192.0.2.1", "192.0.2.2")] == ["192.0.2.1", "192.0.2.2"]
