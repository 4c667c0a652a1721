"""Both makers' clients against the real server: TLS, secrets, and writes that it refuses."""

import logging
import ssl
import sys
import time
from base64 import b64encode
from dataclasses import replace

import pytest
import trustme
import urllib3

from diglot_core.corpus import Corpus
from diglot_core.model.errors import InputError, UnavailableError
from diglot_core.model.settings import Settings
from portal import create_app
from tests.deployment.processes import eventually
from tests.deployment.proxy import Proxy
from tests.editors import linked, small_corpus
from tests.support import search
from tests.synthetic import publish

PASSWORD = "hush@пароль"
BASIC = f"Basic {b64encode(f'reader:{PASSWORD}'.encode()).decode()}"


@pytest.fixture(params=["elasticsearch-py", "opensearch-py"])
def client_name(request):
    return request.param


@pytest.fixture
def proxy_of(server_url, client_name):
    return lambda **options: Proxy(
        server_url, as_elasticsearch=client_name == "elasticsearch-py", **options
    )


@pytest.fixture
def certified(tmp_path):
    """Makes a server's side of TLS for a host. Its authority is in ca.pem."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def make(host):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(host).configure_cert(context)
        return context

    return make


@pytest.mark.parametrize("key", [None, "hush-key=="])
def test_secrets_go_to_a_verified_server_and_nowhere_else(
    proxy_of, client_name, certified, tmp_path, caplog, key
):
    caplog.set_level(logging.DEBUG)
    authorization = f"ApiKey {key}" if key else BASIC
    with proxy_of(tls=certified("127.0.0.1"), authorization=authorization) as proxy:
        url = proxy.url if key else proxy.url.replace("//", f"//reader:{PASSWORD}@")
        settings = Settings(tmp_path / "corpus", url, key, str(tmp_path / "ca.pem"))
        assert search(small_corpus(settings), "дом").total == 5
        assert client_name in proxy.agents
        with pytest.raises(UnavailableError, match="DIGLOT_SEARCH_CA_FILE") as untrusted:
            search(Corpus(replace(settings, search_ca_file=None)), "дом")
        with pytest.raises(UnavailableError, match="password or API key") as refused:
            search(Corpus(replace(settings, search_api_key="hush-wrong")), "дом")
    said = f"{caplog.text} {untrusted.value} {refused.value} {settings}"
    assert "_search" in said
    assert "hush" not in said
    assert BASIC.split()[1] not in said


def test_a_certificate_for_another_host_is_refused(proxy_of, certified, tmp_path):
    with proxy_of(tls=certified("other.test")) as proxy:
        settings = Settings(tmp_path / "corpus", proxy.url, None, str(tmp_path / "ca.pem"))
        with pytest.raises(UnavailableError, match="does not answer"):
            small_corpus(settings)
    assert not proxy.agents


def set_block(server_url, corpus, name, is_on):
    url = f"{server_url}/diglot-{corpus.store.id()}/_settings"
    assert urllib3.request("PUT", url, json={f"index.blocks.{name}": is_on}).status == 200


def test_a_busy_server_is_asked_again_and_a_refusal_is_reported(proxy_of, server_url, tmp_path):
    with proxy_of() as proxy:
        corpus, busy = small_corpus(Settings(tmp_path, proxy.url)), []

        def relent(reply):
            if b'"status":429' in reply:
                busy.append(reply)
                set_block(server_url, corpus, "read_only_allow_delete", False)

        proxy.on_reply = relent
        publish(corpus, [linked("Слон.", "象。")], "first")
        set_block(server_url, corpus, "read_only_allow_delete", True)  # as a full disk does
        corpus.index.catch_up()
        assert (len(busy), search(corpus, "слон").total) == (1, 1)

        second = corpus.store.document(publish(corpus, [linked("Слоны.", "大象。")], "second"))
        (stored,) = corpus.store.pairs_of(second)
        set_block(server_url, corpus, "write", True)
        with pytest.raises(UnavailableError, match=f"{stored.id}.*cluster_block"):
            corpus.index.catch_up()
        set_block(server_url, corpus, "write", False)
        corpus.index.catch_up()
        assert search(corpus, "слон").total == 2


def test_the_questions_of_one_page_share_the_time_limit(proxy_of, tmp_path):
    with proxy_of() as proxy:
        corpus = small_corpus(Settings(tmp_path, proxy.url, timeout=2))
        client = create_app(corpus.settings).test_client()
        proxy.on_reply = lambda _: time.sleep(0.9)
        assert client.get("/search?q=дом").status_code == 503
        proxy.on_reply = lambda _: None
        eventually(lambda: client.get("/search?q=дом").status_code == 200)


def test_opensearch_without_its_extra_says_what_to_install(server_url, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "opensearchpy", None)
    monkeypatch.delitem(sys.modules, "diglot_core.index.engines.opensearch_client", raising=False)
    with Proxy(server_url) as proxy, pytest.raises(UnavailableError, match=r"\.\[opensearch\]"):
        small_corpus(Settings(tmp_path, proxy.url))


@pytest.mark.parametrize("url", ["127.0.0.1:9200", "http://a:hush/x@127.0.0.1", "http://a:hush@"])
def test_a_bad_address_is_explained_and_not_shown(tmp_path, url):
    with pytest.raises(InputError, match="must look like") as raised:
        small_corpus(Settings(tmp_path, url))
    assert "hush" not in str(raised.value)
