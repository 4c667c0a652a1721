"""nginx with TLS, set up as docs/operators/serving.md says."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

import trustme

from tests.deployment.processes import ROOT, eventually, free_port
from tests.support import unavailable

_AROUND = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    {}
}}
"""


@contextmanager
def behind_https(url, folder):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or unavailable("install nginx")
    port, pem = free_port(), folder / "site.pem"
    trustme.CA().issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(pem)
    server = re.search(
        r"```nginx\n(.*?)```", (ROOT / "docs/operators/serving.md").read_text(), re.S
    )[1]
    server = server.replace("listen 443", f"listen 127.0.0.1:{port}")
    server = re.sub(r"/etc/ssl/\S+\.pem", str(pem), server).replace("http://127.0.0.1:8000", url)
    (folder / "nginx.conf").write_text(_AROUND.format(server))

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually(listens)
            yield f"https://localhost:{port}"
        finally:
            process.terminate()
