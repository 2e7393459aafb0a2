"""The examples and the links in the docs work as they are written."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from pdfexorcist_assets.core.check.arithmetic import parse_check
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_tests.group_folder import EXORCIST

ROOT = Path(__file__).parents[1]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S)


def test_each_command_of_the_tutorial_prints_what_it_shows(tmp_path):
    shutil.copytree(ROOT / "data" / "clinic-visits", tmp_path / "data" / "clinic-visits")
    shutil.copytree(ROOT / "docs" / "samples", tmp_path / "docs" / "samples")
    environment = {k: v for k, v in os.environ.items() if k not in ("EXORCIST_DATA", "DAGSTER_HOME")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    for language, text in blocks("tutorial.md"):
        if language == "toml":
            (tmp_path / text.splitlines()[0].removeprefix("# ")).write_text(text)
        for step in re.split(r"^\$ ", text, flags=re.M)[1:] if language == "console" else ():
            command, *shown = step.splitlines()
            done = subprocess.run(
                command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            assert done.returncode == ("HELD" in step), done.stdout + done.stderr
            assert [line for line in shown if line not in done.stdout] == [], done.stdout
    assert (tmp_path / "out" / "visits.xlsx").is_file()


def test_the_recipes_and_checks_beside_the_recipes_page_are_valid():
    pages = ("checks.md", "editions.md", "spreadsheets.md")
    recipes = [parse_recipe(text) for page in pages for language, text in blocks(page) if language == "toml"]
    checks = re.findall(r"^\| `([^`]*= [^`]*)` \|", (ROOT / "docs" / "checks.md").read_text("utf-8"), re.M)
    assert recipes and all(recipe.model_fields_set for recipe in recipes)
    assert checks and all(parse_check(check).names for check in checks)


def test_the_commands_of_the_corrections_page_release_the_misprint(tmp_path):
    shutil.copytree(ROOT / "data" / "clinic-visits", tmp_path / "data" / "clinic-visits")
    [(_, text)] = blocks("corrections.md")
    commands = [[*EXORCIST, *shlex.split(line)[1:]] for line in text.splitlines()]
    assert [subprocess.run(command, cwd=tmp_path).returncode for command in commands] == [0, 0, 1, 0]


def test_every_link_in_the_docs_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, f"{page.name}: {path}#{anchor}"
