"""Whatever a page or its scripts can show is in every interface language."""

import ast
import re

import pytest
from babel.messages.extract import extract_from_dir
from lxml import html

from portal.application import ASSETS
from portal.localisation import catalogue

COMMANDS_ONLY = (
    "diglot_core/dictionary/retraining.py",
    "diglot_core/model/settings.py",
    "diglot_core/readers/source_text.py",
    "diglot_core/store/backups/",
    "diglot_core/store/imports.py",
    "diglot_core/store/outputs.py",
    "diglot_core/system/files.py",
    "portal/request_log.py",
    "portal/server.py",
)
"""Their errors reach only a terminal: no request runs them, or it rewords their errors."""
UPLOADS = (
    "indexer/comparable/aligner.py",
    "indexer/encoder/pretrained.py",
    "indexer/jobs/",
    "indexer/pipeline/pairing.py",
    "indexer/pipeline/read",
    "indexer/readers/",
    "indexer/sentences/",
    "indexer/sources.py",
)
"""The parts of the indexer whose errors the worker passes on to an upload's page."""
COMMANDS_ONLY += tuple(f"indexer/readers/{name}.py" for name in ("__init__", "gold", "levels"))
TREES = {
    name: ast.parse(path.read_text("utf-8"))
    for package in ("diglot_core", "portal", "indexer")
    for path in (ASSETS / package).rglob("*.py")
    if not (name := path.relative_to(ASSETS).as_posix()).startswith(COMMANDS_ONLY)
    and (package != "indexer" or name.startswith(UPLOADS))
}


def error_classes():
    """DiglotError and every class that descends from it."""
    classes = [n for tree in TREES.values() for n in tree.body if isinstance(n, ast.ClassDef)]
    found = {each.name: each for each in classes if each.name == "DiglotError"}
    for _ in range(4):
        found |= {c.name: c for c in classes if found.keys() & map(ast.unparse, c.bases)}
    return found


def error_messages():
    """The `message` argument of every error that is made, with its place."""
    classes = error_classes()
    worded_inside = {
        name
        for name, each in classes.items()
        for method in each.body
        if getattr(method, "name", "") == "__init__" and method.args.args[1].arg != "message"
    }
    scopes = [(name, tree, classes.keys() - worded_inside) for name, tree in TREES.items()]
    scopes += [(name, each, {"super().__init__"}) for name, each in classes.items()][1:]
    for place, scope, makers in scopes:
        for node in ast.walk(scope):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in makers:
                yield f"{place}:{node.lineno}", node


def reasons_for_skipping():
    """Why a file or a row was left out. One with values in it is made as an error."""
    for name, tree in TREES.items():
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            has_reason = ast.unparse(call.func) in ("NotDocumentError", "Skipped")
            given = call.args[1:2] if has_reason else []
            for reason in *given, *(each.value for each in call.keywords if each.arg == "problem"):
                assert not isinstance(reason, ast.JoinedStr), f"{name}:{call.lineno}: an f-string"
                reason = reason.body if isinstance(reason, ast.IfExp) else reason
                if isinstance(reason, ast.Constant):
                    yield reason.value


@pytest.fixture(scope="module")
def messages():
    found = {m for _, _, m, *_ in extract_from_dir(ASSETS / "templates", [("**.html", "jinja2")])}
    found |= {m for _, _, m, *_ in extract_from_dir(ASSETS / "portal", [("**.py", "python")])}
    found.update(reasons_for_skipping())
    for place, call in error_messages():
        message = call.args[0]
        if ast.unparse(message) in ("message", "error.template", "self.template"):
            continue  # another error's message is passed on
        assert isinstance(message, ast.Constant), f"{place}: write a literal with %(name)s in it"
        found.add(message.value)
    return found - {"%(cause)s"}


@pytest.mark.parametrize("lang", ["ru", "zh"])
def test_every_message_is_translated(messages, lang):
    listed = [message for message in catalogue(lang) if message.id]
    assert {message.id for message in listed} == messages
    assert all(all(m.string) if m.pluralizable else m.string for m in listed)
    for message in (each for each in listed if not each.pluralizable):
        fields = (set(re.findall(r"%\(\w+\)s", text)) for text in (message.id, message.string))
        assert next(fields) == next(fields), message.id


@pytest.mark.parametrize(
    ("path", "detail"),
    [
        ("/search?q=дом ~99 мир", "Расстояние должно быть от 1 до 20."),
        ('/search?q=[lemma="дом"', "Здесь ожидается: ]"),
        ('/search?q=[word="*ом"]', "Здесь нечего повторять."),
        ("/search?q=дом&limit=9999", "Параметр limit не подходит. Наибольшее число: 1000."),
        ("/search?q=дом&sort=size", "Значения 'size' нет среди допустимых."),
        ("/search?q=дом&side=de", "Сторона должна быть ru или zh."),
        ("/read/100%25", "Текста «100%» нет."),
        ("/nowhere", "По этому адресу ничего нет."),
    ],
)
def test_an_errors_details_are_in_the_readers_language(client, path, detail):
    russian = {"Accept-Language": "ru-RU"}
    page = html.fromstring(client.get(path, headers=russian).text)
    assert detail in page.find(".//main").text_content()
    if path.startswith("/search"):
        assert detail in client.get(f"/api/v1{path}", headers=russian).json["message"]
