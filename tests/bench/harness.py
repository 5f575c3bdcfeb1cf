"""Times whole processes and library calls, and prints each as a row of a Markdown table."""
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from pathlib import Path

import project

Timing = namedtuple("Timing", "seconds megabytes")


def measure(*words, fresh=None):
    """The best wall time of 2 to 15 runs, as many as fit in a second, and one's peak memory.
    The file `fresh` is removed before each run, outside its time."""
    words = [str(word) for word in words]
    with tempfile.NamedTemporaryFile("r") as report:
        _run(["/usr/bin/time", "-f", "%M", "-o", report.name, *words], fresh)
        megabytes = int(report.read()) * 1024 / 1e6
    times = [_run(words, fresh)]
    while len(times) < 2 or (sum(times) < 1 and len(times) < 15):
        times.append(_run(words, fresh))
    return Timing(min(times), megabytes)


def _run(words, fresh):
    if fresh and Path(fresh).is_file():
        Path(fresh).unlink()
    start = time.perf_counter()
    done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(words)}\n{done.stderr.decode(errors='replace')}")
    return seconds


def toonbake(*words):
    """Each run writes a new file."""
    return measure(project.TOONBAKE, *words,
                   fresh=words[words.index("-o") + 1] if "-o" in words else None)


def python(*words, imports="cv2, numpy", fresh=None):
    """A script's time, less what its interpreter takes to start and to import its packages."""
    whole = measure(sys.executable, *words, fresh=fresh)
    start = measure(sys.executable, "-c", f"import {imports}")
    return Timing(whole.seconds - start.seconds, whole.megabytes)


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
