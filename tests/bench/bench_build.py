"""A cast of 200 characters: the full build, how busy it keeps the cores, and one with no work."""
import json
import os
import resource
import shutil
import subprocess
import time
from pathlib import Path

import harness
import project

RECIPE = [
    {"name": "face", "command": "face bake", "input": "{path}/masks",
     "output": "out/{name}/face.png"},
    {"name": "outline", "command": "outline", "input": "{path}/character.glb",
     "output": "out/{name}/character.glb"},
    {"name": "ramp", "command": "ramp build", "input": "{path}/ramp.json",
     "output": "out/{name}/ramp.png"},
]


def make_cast(count):
    for i in range(count):
        shutil.copytree("sample", f"cast{count}/members/{i}")
    manifest = {"cast": {"each": "members/*", "steps": RECIPE}}
    Path(f"cast{count}/toonbake.json").write_text(json.dumps(manifest))
    os.sync()
    return f"cast{count}"


def once(*words):
    """The time, and the mean number of busy cores, of one run."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    subprocess.run(words, check=True, capture_output=True)
    seconds = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    busy = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return harness.Timing(seconds, None), busy / seconds


def many_patterns(count):
    Path("patterns/art").mkdir(parents=True)
    for i in range(count):
        Path(f"patterns/art/{i}.json").write_text('{"width": 8, "bands": ["#803030, #fff"]}')
    steps = [{"command": "ramp build", "input": f"art/{i}.js*", "output": f"out/{i}.png"}
             for i in range(count)]
    Path("patterns/toonbake.json").write_text(json.dumps({"steps": steps}))
    full = once(project.TOONBAKE, "build", "patterns")[0]
    harness.row(f"{count:,} steps that each match a pattern in one folder, nothing to do",
                harness.toonbake("build", "patterns"), "the full build", full)


def run():
    harness.heading("init and build")
    harness.row("`init`", once(project.TOONBAKE, "init", "sample")[0])
    shutil.copytree("sample", "demo")
    harness.row("The sample project, every step", harness.toonbake("build", "demo", "--force"))
    plan = subprocess.run([project.TOONBAKE, "build", "demo", "--force", "--dry-run", "--json"],
                          check=True, capture_output=True).stdout
    steps = [step for step in json.loads(plan)["steps"] if not step["needs"]]
    for step in steps:
        harness.row(f"Its step `{step['name']}` alone",
                    harness.toonbake("build", "demo", "--force", "--only", step["name"]),
                    "the plain command", harness.toonbake(*step["command"][1:]))
    for count in (20, 200):
        cast = make_cast(count)
        script = subprocess.run([project.TOONBAKE, "build", cast, "--dry-run"], check=True,
                                capture_output=True, text=True).stdout
        Path("steps.sh").write_text(f'toonbake() {{ "{project.TOONBAKE}" "$@"; }}\n{script}')
        one_by_one = once("sh", "-e", "steps.sh")[0]
        shutil.rmtree(f"{cast}/out")
        full, cores = once(project.TOONBAKE, "build", cast)
        harness.row(f"{count} characters of 3 steps, {cores:.2f} cores busy", full,
                    "the same commands from a script", one_by_one)
        harness.row(f"{count} characters, nothing to do", harness.toonbake("build", cast),
                    "the full build", full)
    many_patterns(1000)
