import json
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import psutil
import pytest
from support.mock import refused, run, save
from support.server import serving

from coursekit.files import storage
from coursekit.workspace import launch, places

LESSON = places.FIRST_LESSON
FILES = [LESSON, "notebooks/data/table.csv", "exercises/01.ipynb", "solutions/01.ipynb"]
EXAMPLE = "problems/example.py"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """An installed package, with the course inside it as a wheel has it."""
    monkeypatch.setattr(places, "PACKAGE", tmp_path / "package")
    for name in [*FILES, "notebooks/.ipynb_checkpoints/old.ipynb"]:
        save(tmp_path / "package" / "course" / name, "first")
    return tmp_path / "package" / "course"


def contents(folder):
    files = (path for path in folder.rglob("*.*") if path.is_file() and path.parent != folder)
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def test_solutions_come_only_when_asked_for(course, tmp_path):
    run("init", tmp_path / "mine")
    assert set(contents(tmp_path / "mine")) == {EXAMPLE, *FILES[:-1]}
    run("init", tmp_path / "mine", "--solutions")
    assert set(contents(tmp_path / "mine")) == {EXAMPLE, *FILES}


def test_a_second_run_adds_what_is_missing_and_keeps_changes(course, tmp_path):
    mine = tmp_path / "mine"
    run("init", mine)
    (mine / LESSON).unlink()
    save(mine / "exercises/01.ipynb", "my work")
    assert "newer" not in run("init", mine).out
    assert (contents(mine)[LESSON], contents(mine)["exercises/01.ipynb"]) == ("first", "my work")


def test_an_upgrade_updates_only_untouched_files_and_names_the_others(course, tmp_path):
    mine = tmp_path / "mine"
    run("init", mine, "--solutions")
    save(mine / "exercises/01.ipynb", "my work")
    save(mine / "notebooks/data/table.csv", "my data")
    for name in (LESSON, "exercises/01.ipynb", "solutions/01.ipynb"):
        save(course / name, "second")
    for is_news in (True, False):
        assert ("exercises/01.ipynb" in run("init", mine).out) == is_news
        assert [p.read_text("utf-8") for p in mine.glob("backups/*/new/*/*")] == ["second"]
        assert [contents(mine)[name] for name in FILES] == [
            "second",
            "my data",
            "my work",
            "second",
        ]


@pytest.mark.parametrize("manifest", ["", "[]", "{broken", '{"format": 1, "files": []}'])
def test_with_a_damaged_manifest_nothing_is_replaced(course, tmp_path, manifest):
    save(tmp_path / "mine" / places.MANIFEST, manifest)
    save(tmp_path / "mine" / LESSON, "my work")
    for _ in range(2):
        assert run("init", tmp_path / "mine").status == 0
        assert contents(tmp_path / "mine")[LESSON] == "my work"


def test_a_manifest_of_a_later_format_is_refused(course, tmp_path):
    save(tmp_path / "mine" / places.MANIFEST, {"format": 99})
    assert "Upgrade coursekit" in refused("init", tmp_path / "mine")
    assert contents(tmp_path / "mine") == {}


def test_start_finds_its_workspace_or_makes_one(course, tmp_path, monkeypatch):
    clone, made, elsewhere = tmp_path / "clone", tmp_path / "made", tmp_path / "elsewhere"
    save(clone / LESSON, "cloned")
    save(clone / "pyproject.toml", "")
    run("init", made)
    elsewhere.mkdir()
    new = elsewhere / places.DEFAULT_FOLDER
    for here, expected in [(clone, clone), (made / "exercises", made), (elsewhere, new)] * 2:
        monkeypatch.chdir(here)
        assert launch.prepare(None) == expected.resolve()
        assert (expected / LESSON).is_file()
    assert {path.name for path in clone.iterdir()} == {"notebooks", "pyproject.toml"}
    assert list(elsewhere.iterdir()) == [new]


def test_start_finishes_a_copy_that_was_interrupted(course, tmp_path):
    save(tmp_path / "mine" / LESSON, "run since")
    launch.prepare(tmp_path / "mine")
    assert set(contents(tmp_path / "mine")) >= set(FILES[:-1])
    assert contents(tmp_path / "mine")[LESSON] == "run since"


@pytest.mark.parametrize("stop_at", FILES[:-1])
def test_start_finishes_its_own_copy_after_ctrl_c(course, tmp_path, monkeypatch, stop_at):
    def failing(path, content, write=storage.write_bytes):
        if path.as_posix().endswith(stop_at):
            raise KeyboardInterrupt
        write(path, content)

    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(storage, "write_bytes", failing)
        with pytest.raises(KeyboardInterrupt):
            launch.prepare(None)
    assert contents(launch.prepare(None)) == dict.fromkeys(FILES[:-1], "first")


def test_init_in_the_folder_of_the_lessons_makes_no_second_course(course, tmp_path, monkeypatch):
    run("init", tmp_path / "mine")
    monkeypatch.chdir(tmp_path / "mine" / "notebooks")
    run("init", ".", "--solutions")
    assert launch.prepare(Path()) == (tmp_path / "mine").resolve()
    assert set(contents(tmp_path / "mine")) == {EXAMPLE, *FILES}


def test_check_finds_a_sheet_from_the_folder_of_the_lessons(tmp_path, monkeypatch):
    run("init", tmp_path)
    monkeypatch.chdir(tmp_path / "notebooks")
    assert "0 of 18 automatic points" in run("check", "exercises/02_perceptron.ipynb").out


@pytest.mark.skipif(not psutil.POSIX, reason="Windows has no login shells")
def test_jupyterlabs_terminal_keeps_our_environment(tmp_path, monkeypatch):
    shell, seen = tmp_path / "my shell", tmp_path / "seen"
    save(shell, f'#!/bin/sh\necho "[$*] $PATH" > "{seen}.new"\nmv "{seen}.new" "{seen}"\nread line')
    shell.chmod(0o755)
    monkeypatch.setenv("SHELL", str(shell))
    with serving(tmp_path) as info:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opener.open(f"{info['url']}api/terminals?token={info['token']}", b"{}", timeout=120)
        deadline = time.monotonic() + 120
        while not seen.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
    assert seen.read_text("utf-8").startswith(f"[] {Path(sys.executable).parent}:")


def test_start_serves_lesson_00_on_loopback_with_a_token_and_our_own_kernel(tmp_path):
    with serving(tmp_path) as info:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def ask(path, data=None, token=info["token"]):
            request = urllib.request.Request(f"{info['url']}{path}?token={token}", data)
            return opener.open(request, timeout=120)

        assert f"/lab/tree/{LESSON}" in ask("").url  # and so it is listening by now
        server = psutil.Process(info["pid"])
        connections = getattr(server, "net_connections", None) or server.connections
        addresses = {c.laddr.ip for c in connections() if c.status == psutil.CONN_LISTEN}
        assert addresses
        assert addresses <= {"127.0.0.1", "::1"}
        with pytest.raises(urllib.error.HTTPError, match="403"):
            ask("api/contents", token="")
        assert json.load(ask(f"api/contents/{LESSON}"))["content"]["cells"]
        ask("api/kernels", b'{"name": "python3"}')
        kernels = [child.cmdline() for child in server.children()]
        (python,) = (line[0] for line in kernels if "ipykernel_launcher" in line)
        # A framework build on macOS hands over to a program of another name.
        assert python == sys.executable or (psutil.MACOS and python == psutil.Process().exe())
    assert Path(info["root_dir"]).samefile(tmp_path / places.DEFAULT_FOLDER)
