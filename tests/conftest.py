"""The fixtures of every command-line test. Each test runs in an empty folder of its own."""
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import project

# Tests run side by side, so idle threads must sleep. A sanitizer's exit code must be none of ours.
os.environ["OMP_WAIT_POLICY"] = "passive"
os.environ["ASAN_OPTIONS"] = "exitcode=99:allocator_may_return_null=1"
os.environ["UBSAN_OPTIONS"] = "exitcode=99:print_stacktrace=1"


def pytest_make_parametrize_id(val):
    return val.name if isinstance(val, Path) else None


class Toonbake:
    """Runs the executable. TOONBAKE_RUNNER may name a program to run it through."""

    command = [*shlex.split(os.environ.get("TOONBAKE_RUNNER", "")), str(project.TOONBAKE)]

    def __call__(self, *words, status=0, **options):
        """Returns the finished process. `status` is the exit code to demand, or None for any."""
        done = subprocess.run([*self.command, *map(str, words)], capture_output=True,
                              encoding="utf-8", errors="replace", timeout=900, **options)
        assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stderr}"
        return done

    def as_printed(self, lines):
        """Runs lines that the tool has printed, in the shell that they are for."""
        if not project.ON_WINDOWS:
            define = f'toonbake() {{ {shlex.join(self.command)} "$@"; }}\n'
            done = subprocess.run(["sh", "-ec", define + lines], capture_output=True)
            assert done.returncode == 0, (lines, done.stderr)
            return
        for line in lines.splitlines():
            done = subprocess.run(
                [*self.command[:-1], project.TOONBAKE.with_name("shell.exe")], capture_output=True,
                env={**os.environ, "LINE": line, "WINEPATH": str(project.TOONBAKE.parent)})
            assert done.returncode == 0, (line, done.stdout, done.stderr)

    def json(self, *words, status=0, **options):
        return json.loads(self(*words, "--json", status=status, **options).stdout)

    def refuses(self, *words, output, status):
        """Demands a failure that leaves an old output whole, and returns the message."""
        Path(output).write_bytes(b"old")
        message = self(*words, "-o", output, status=status).stderr
        assert Path(output).read_bytes() == b"old"
        Path(output).unlink()
        return message

    def same_at_any_thread_count(self, *words, output):
        results = set()
        for threads in (1, 2, 7):
            self(*words, "-o", output, "--threads", threads)
            results.add(Path(output).read_bytes())
        assert len(results) == 1


@pytest.fixture(scope="session")
def toonbake():
    return Toonbake()


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def corpus():
    if not project.CORPUS:
        pytest.skip("TOONBAKE_CORPUS is not set")
    return project.CORPUS


@pytest.fixture(scope="session")
def sample(toonbake, tmp_path_factory):
    """The folder of the sample project, built. Copy it before changing anything."""
    folder = tmp_path_factory.mktemp("sample")
    toonbake("init", folder)
    toonbake("build", folder)
    return folder


@pytest.fixture(params=[None, *project.corpus_files(
    "characters/farmgurl", "characters/gene", "characters/query-chan-sd")])
def character(request, sample):
    """A copy of the sample's model with its textures, and of a real VRM, PMX and FBX."""
    if request.param:
        return shutil.copytree(request.param, "character")
    shutil.copytree(sample / "textures", "character/textures")
    return shutil.copy(sample / "character.glb", "character")
