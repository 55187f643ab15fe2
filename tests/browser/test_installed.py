"""Installed outside the checkout. The dependencies are borrowed from this environment, which needs no network."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import needs
from tests.support.plugins import EXAMPLE, miscounter
from tests.support.servers import free_port, serving

IDENTITY = "import core, snowlab.core; print(core.Trial is snowlab.core.Trial, snowlab.core.__file__)"
INSTALL = "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed"


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture
def source(tmp_path):
    git, copy = needs.program("git", mend="install git"), tmp_path / "source"
    for name in run(git, "ls-files", "-co", "--exclude-standard", cwd=needs.ROOT).splitlines():
        if (needs.ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(needs.ROOT / name, copy / name)
    for step in ["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "t"]:
        run(git, *step, "-q" if step[0] != "add" else "-A", cwd=copy)
    return copy


@contextmanager
def opened(browser, command, folder):
    """A tab, and the address of the server that the command starts. The command ends in its option for the port."""
    address = f"http://127.0.0.1:{(port := free_port())}"
    with serving([*command, str(port)], f"{address}/_stcore/health", cwd=folder), browser.new_page() as tab:
        yield tab, address


def opens_on_a_recording(tab, address):
    tab.goto(f"{address}/flights")
    expect(tab.locator(".sl-verdict")).to_contain_text("Snowballed")
    expect(tab.frame_locator("iframe").locator("canvas")).to_be_visible()
    expect(tab.get_by_role("button", name=re.compile(r"\bAsk$")).first).to_have_css(
        "background-color", "rgb(37, 99, 235)"
    )


def opens_on_a_plugins_question(tab, address):
    tab.goto(f"{address}/letters")
    expect(tab.locator(".sl-question")).to_contain_text("hold the letter r three times?")
    expect(tab.get_by_text("Page not found")).to_have_count(0)


def the_example_works_beside_it(programs, browser, folder):
    def snowlab(command):
        return run(programs / "snowlab", *command.split(), cwd=folder)

    run(programs / "python", *INSTALL, shutil.copytree(EXAMPLE, folder / "plugin"))
    snowlab("run letters --name r --model openai:small -n 40")
    snowlab("export r r.jsonl")
    rows = [row for row in map(json.loads, (folder / "r.jsonl").read_text().splitlines()) if "question" in row]
    miscounted = [word for row in rows if {"e", "r"} <= set(word := row["question"].split('"')[1])]
    wrong = [word for word in miscounted if word.count("r") in (3, 4)]
    report = json.loads(snowlab("report r --json"))
    assert report["hallucinated"] == len(miscounted) == 29
    assert report["controlled_snowballs"] == len(wrong) == 17
    fit = {row["term"]: row["events"] for row in map(json.loads, snowlab("fit r --json").splitlines())}
    assert fit == dict.fromkeys(("intercept", "length", "double_r", "label=yes"), 29)
    snowballed = next(row["id"] for row in rows if row.get("controlled_snowball"))
    with opened(browser, [programs / "snowlab", "--port"], folder) as (tab, address):
        opens_on_a_plugins_question(tab, address)
        tab.goto(f"{address}/letters?trial={snowballed}")
        expect(tab.locator(".sl-verdict")).to_contain_text("Snowballed")

    run(programs / "python", "-m", "pip", "uninstall", "--yes", "snowlab-letters")
    with opened(browser, [programs / "snowlab", "--port"], folder) as (tab, address):
        tab.goto(f"{address}/letters?trial={snowballed}")
        expect(tab.get_by_role("link", name="All its trials")).to_be_visible()
        expect(tab.locator(".sl-verdict")).to_contain_text("No working plugin gives the task 'letters'")


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_it_serves_the_app(way, source, browser, endpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_HEADLESS", "true")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(folder := tmp_path / "elsewhere", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": str(folder)}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    wanted = f"git+{source.as_uri()}"
    if way == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
        (wanted,) = (source / "dist").glob("*.whl")
    run(folder / "bin/python", *INSTALL, wanted)

    def listed(root):
        tops = ("core", "pages", "data")
        return {p.relative_to(root) for top in tops for p in (root / top).rglob("*.*") if p.suffix != ".pyc"}

    assert listed(packages / "snowlab") == listed(source)
    assert not (packages / "core").exists()
    shutil.rmtree(source)
    # Streamlit puts the folder of app.py first on the path, as this working directory does.
    assert run(folder / "bin/python", "-c", IDENTITY, cwd=packages / "snowlab").startswith(f"True {packages}")
    with opened(browser, [folder / "bin/snowlab", "--port"], tmp_path) as (tab, address):
        opens_on_a_recording(tab, address)
    if way == "wheel":
        endpoint.script = miscounter
        the_example_works_beside_it(folder / "bin", browser, tmp_path)


def test_streamlit_run_works_too(browser, tmp_path, monkeypatch):
    """The plugin is let in only if its `snowlab.core.Dataset` is the app's `core.Dataset`."""
    run(sys.executable, *INSTALL, "--target", tmp_path / "plugins", shutil.copytree(EXAMPLE, tmp_path / "plugin"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "plugins"))
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port"]
    with opened(browser, command, needs.ROOT) as (tab, address):
        opens_on_a_recording(tab, address)
        opens_on_a_plugins_question(tab, address)
