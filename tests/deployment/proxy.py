"""A proxy in front of the tests' real search server, for what that server's package lacks."""

from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import urllib3


class Proxy(ThreadingHTTPServer):
    """Adds TLS, a password check, or the two headers by which Elasticsearch's client knows it."""

    def __init__(self, upstream, *, as_elasticsearch=False, tls=None, authorization=None):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.upstream, self.pool = upstream.rstrip("/"), urllib3.PoolManager(maxsize=20)
        self.as_elasticsearch, self.authorization = as_elasticsearch, authorization
        self.agents, self.on_reply = set(), lambda _: None
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _relay(self):
        proxy, body = self.server, self.rfile.read(int(self.headers["content-length"] or 0))
        proxy.agents.add(self.headers["user-agent"].split("/")[0])
        if proxy.authorization and self.headers["authorization"] != proxy.authorization:
            self._answer(401, b'{"error": "unauthorised"}')
            return
        headers = {n: self.headers[n] for n in ("accept", "content-type") if n in self.headers}
        if proxy.as_elasticsearch:
            headers = {
                name: value.split(";")[0].replace("vnd.elasticsearch+", "")
                for name, value in headers.items()
            }
        try:
            reply = proxy.pool.request(
                self.command, proxy.upstream + self.path, body, headers=headers, retries=False
            )
        except urllib3.exceptions.HTTPError:
            self.close_connection = True
        else:
            proxy.on_reply(reply.data)
            self._answer(reply.status, reply.data)

    do_GET = do_POST = do_PUT = do_DELETE = _relay  # noqa: N815

    def _answer(self, status, body):
        with suppress(ConnectionError):  # the client may have given up
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            if self.server.as_elasticsearch and status != 401:
                self.send_header("x-elastic-product", "Elasticsearch")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
