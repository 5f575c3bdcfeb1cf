"""Times whole processes and library calls, and prints each as a row of a Markdown table."""
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from pathlib import Path

import project

Timing = namedtuple("Timing", "seconds megabytes")


# Runs `-c CODE` or a script as Python does, and prints the seconds from after the imports.
TIMED_SCRIPT = """import os, runpy, sys, time, {imports}
del sys.argv[0]
start = time.perf_counter()
if sys.argv[0] == "-c":
    exec(sys.argv.pop(1), {{}})
else:
    sys.path.insert(0, os.path.dirname(sys.argv[0]))
    runpy.run_path(sys.argv[0], run_name="__main__")
print(time.perf_counter() - start, file=sys.stderr)"""


def measure(*words, fresh=None, times_itself=False):
    """The best wall time of 15 runs, or 5 after a second, or 2 after fifteen, and one's peak
    memory. The file `fresh` is removed before each run, outside its time."""
    words = [str(word) for word in words]
    with tempfile.NamedTemporaryFile("r") as report:
        _run(["/usr/bin/time", "-f", "%M", "-o", report.name, *words], fresh)
        megabytes = int(report.read()) * 1024 / 1e6
    times = []
    while len(times) < (15 if sum(times) < 1 else 5 if sum(times) < 15 else 2):
        seconds, said = _run(words, fresh)
        times.append(float(said.split()[-1]) if times_itself else seconds)
    return Timing(min(times), megabytes)


def _run(words, fresh):
    if fresh and Path(fresh).is_file():
        Path(fresh).unlink()
    start = time.perf_counter()
    done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(words)}\n{done.stderr.decode(errors='replace')}")
    return seconds, done.stderr


def toonbake(*words):
    """Each run writes a new file."""
    return measure(project.TOONBAKE, *words,
                   fresh=words[words.index("-o") + 1] if "-o" in words else None)


def python(*words, imports="cv2, numpy", fresh=None):
    """A script's time, without its interpreter's start and end, and the import of its packages."""
    return measure(sys.executable, "-c", TIMED_SCRIPT.format(imports=imports), *words, fresh=fresh,
                   times_itself=True)


def library(program, *arguments):
    """Runs a C program of this folder and returns its timings by label."""
    lines = subprocess.run([project.BUILD / "tests" / "bench" / program, *map(str, arguments)],
                           check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return {label: Timing(float(seconds), None)
            for label, seconds in (line.split("\t") for line in lines)}


def _time(timing):
    milliseconds = timing.seconds * 1000
    return f"{milliseconds:,.{1 if milliseconds < 100 else 0}f} ms"


def heading(title):
    print(f"\n## {title}\n\n| Case | Time | Peak memory | Beside | Its time | Ratio |")
    print("|---|--:|--:|---|--:|--:|", flush=True)


def row(case, ours, peer_name="", peer=None):
    memory = f"{ours.megabytes:,.0f} MB" if ours.megabytes else ""
    beside = f"{_time(peer)} | {peer.seconds / ours.seconds:.1f}×" if peer else "|"
    print(f"| {case} | {_time(ours)} | {memory} | {peer_name} | {beside} |", flush=True)
