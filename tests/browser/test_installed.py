"""Installed outside the checkout. The dependencies are borrowed from this environment, which needs no network."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import needs
from tests.support.servers import free_port, serving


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


def opens_on_a_recording(browser, command, port, folder):
    with serving(command, f"http://127.0.0.1:{port}/_stcore/health", cwd=folder):
        tab = browser.new_page()
        tab.goto(f"http://127.0.0.1:{port}/flights")
        expect(tab.locator(".sl-verdict")).to_contain_text("Snowballed")
        expect(tab.frame_locator("iframe").locator("canvas")).to_be_visible()
        expect(tab.get_by_role("button", name="Ask").first).to_have_css("background-color", "rgb(37, 99, 235)")
        tab.close()


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_it_serves_the_app(way, source, browser, tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_HEADLESS", "true")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(folder := tmp_path / "elsewhere", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": str(folder)}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    wanted = f"git+{source.as_uri()}"
    if way == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
        (wanted,) = (source / "dist").glob("*.whl")
    run(
        folder / "bin/python", "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed", wanted
    )

    def listed(root):
        tops = ("core", "pages", "data")
        return {p.relative_to(root) for top in tops for p in (root / top).rglob("*.*") if p.suffix != ".pyc"}

    assert listed(packages / "snowlab") == listed(source)
    assert not (packages / "core").exists()
    shutil.rmtree(source)
    port = free_port()
    opens_on_a_recording(browser, [folder / "bin/snowlab", "--port", str(port)], port, tmp_path)


def test_streamlit_run_works_too(browser):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={port}", "--server.headless=true"]
    opens_on_a_recording(browser, command, port, needs.ROOT)
