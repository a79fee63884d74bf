"""The manual's commands and examples run, its links lead somewhere, and its generated parts are current."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import gridkin
from gridkin.core.bundle import ROOT
from gridkin.studies.plan import plan_study
from gridkin.studies.study import Request, catalogue

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ENVIRONMENT = dict(os.environ)
ENVIRONMENT["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def examples(page):
    return re.findall(r"^```(sh|console|pycon|yaml)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def shell(script):
    return subprocess.run(["bash", "-e", "-c", script], env=ENVIRONMENT, capture_output=True, text=True)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in examples(page):
        if language == "sh":
            done = shell(text)
            assert done.returncode == 0, done.stderr
        elif language == "console":
            command, expected = text.removeprefix("$ ").split("\n", 1)
            assert shell(f"{command} 2>&1").stdout == expected
        elif language == "yaml":
            (tmp_path / "example.yaml").write_text(text)
            assert plan_study(Request(tmp_path / "example.yaml"), tmp_path).runs
        else:
            test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]


def test_the_readme_lists_every_page_and_the_score():
    readme, claims = (ROOT / "README.md").read_text(), (ROOT / "docs/claims.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    assert re.search(r"^Of \d+ claims.*", claims, re.M)[0] in " ".join(readme.split())
    assert re.findall(r"^## \[(.*?)\]", claims, re.M) == list(catalogue())


def test_generated_files_are_current():
    code = "import docs.generate as g; print(*(n for n, text in g.from_sources().items() if open(n).read() != text))"
    stale = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, env=ENVIRONMENT, capture_output=True, text=True, check=True
    )
    assert stale.stdout.split() == [], "run `make generated`"


def test_one_version_everywhere():
    for name in ("pyproject.toml", "CITATION.cff", "CHANGELOG.md"):
        assert gridkin.__version__ in (ROOT / name).read_text()
    assert doctest.testmod(gridkin) == (0, 3)
