import re
from pathlib import Path

from diglot.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def test_every_setting_is_documented():
    packages = "corpus", "diglot", "indexer", "portal"
    sources = (path for package in packages for path in (ROOT / package).rglob("*.py"))
    names = {
        name for path in sources for name in re.findall(r"DIGLOT_[A-Z_]+", path.read_text("utf-8"))
    }
    assert "DIGLOT_CORPUS" in names
    assert {name for name in names if f"`{name}`" not in MANUAL} == set()


def test_every_command_is_documented():
    assert [name for name in main.commands if not re.search(f"`(diglot )?{name}\\b", MANUAL)] == []


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
