"""The manual covers every setting and command, and its links and paths lead somewhere."""

import re
from pathlib import Path

import pytest

from diglot.cli import main

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
PACKAGES = "diglot_core", "diglot", "indexer", "portal"
SOURCES = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)


def links_of(page):
    """Each link inside the repository, as a file and an anchor, which may be empty."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def found_in(files, pattern):
    return {found for file in files for found in re.findall(pattern, file.read_text("utf-8"))}


def test_every_setting_is_documented():
    names = found_in(SOURCES, r"DIGLOT_[A-Z_]+")
    assert {"DIGLOT_CORPUS", "DIGLOT_TIMEOUT"} <= names
    assert {name for name in names if f"`{name}`" not in MANUAL} == set()


def test_every_command_is_documented():
    assert [name for name in main.commands if not re.search(f"`(diglot )?{name}\\b", MANUAL)] == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in links_of(page):
        assert file.exists()
        assert not anchor or anchor in anchors_of(file)


def test_the_readme_lists_every_page():
    assert set(PAGES) - {file for file, _ in links_of(README)} == {README}


def test_source_files_that_the_manual_names_exist():
    paths = found_in(PAGES, rf"(?<![\w/])(?:{'|'.join(PACKAGES)}|benchmarks)/[\w/.-]*[\w/]")
    assert "benchmarks/scale.py" in paths
    assert {path for path in paths if not (ROOT / path).exists()} == set()


def test_pages_that_the_source_names_exist():
    files = [*SOURCES, *(ROOT / "tests").rglob("*.py"), ROOT / "docker-compose.yml"]
    paths = found_in(files, r"docs/[\w/-]+\.md")
    assert "docs/operators/deployment.md" in paths
    assert {path for path in paths if not (ROOT / path).exists()} == set()
