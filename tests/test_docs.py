"""The docs point only at what exists, and their generated part is current."""

import re
import runpy

import pytest

from tests.helpers import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def local_links(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    links = re.findall(r'(?:\]\(|src=")([^\s)"]+)', text)
    return [link for link in links if not link.startswith(("https:", "http:", "mailto:"))]


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_links_lead_to_files_and_headings_that_exist(page):
    assert [link for link in local_links(page) if not leads_somewhere(link, page)] == []


@each_page
def test_paths_in_the_tree_exist(page):
    paths = re.findall(r"`((?:bench|bot|cogs|docs|scripts|sql|tests)/[\w./-]*)`", prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_lists_every_page():
    listed = set(local_links(ROOT / "README.md"))
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} - listed == set()


def test_the_reference_of_the_json_is_what_its_script_writes():
    script = runpy.run_path(str(ROOT / "scripts/json_reference.py"))
    assert script["PAGE"].read_text() == script["page"](), "Run scripts/json_reference.py"
