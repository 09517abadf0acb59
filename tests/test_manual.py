"""Every page's commands and examples, run in order in an empty folder."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import tigen

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(?P<language>\w+)(?: file=(?P<file>\S+))?\n(?P<body>.*?)^```", re.DOTALL | re.MULTILINE)


def steps(page):
    """Each is a file to save, as (name, text), or the arguments of a Python process."""
    for block in BLOCK.finditer(page.read_text(encoding="utf-8")):
        body = block["body"]
        named = re.match(r"[#'] file: (\S+)", body)
        if name := block["file"] or (named and named[1]):
            yield name, body
        elif block["language"] == "console":
            commands = re.findall(r"^\$ (tigen.*)", body, re.MULTILINE)
            yield from (["-m", *shlex.split(command, comments=True)] for command in commands)
        elif block["language"] == "python" and "def test_" in body:
            yield "test_example.py", body
            yield ["-m", "pytest", "-q", "test_example.py"]
        elif block["language"] == "python":
            yield ["-c", body]


@pytest.mark.parametrize("page", [page for page in PAGES if list(steps(page))], ids=lambda page: page.name)
def test_the_examples_work(page, tmp_path):
    for step in steps(page):
        if isinstance(step, tuple):
            path = tmp_path / step[0]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(step[1], encoding="utf-8")
        else:
            done = subprocess.run([sys.executable, *step], cwd=tmp_path, capture_output=True, text=True, check=False)
            assert done.returncode == 0, f"{step}\n{done.stdout}{done.stderr}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_names_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("name", tigen.__all__)
def test_each_public_name_exists_and_is_documented(name):
    assert getattr(tigen, name).__doc__
    assert name in (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
