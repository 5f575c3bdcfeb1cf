"""main.py [SECONDS] [NAME...] runs each fuzz target in turn, and prints a table.

What a target has learnt, its log and its findings stay in the build folder, under fuzz/NAME.
"""
import hashlib
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import project  # noqa: E402
from seeds import TARGETS  # noqa: E402

LARGEST_INPUT = 32768
# An input of that size can honestly stand for no more than this.
LIMITS = [f"-max_len={LARGEST_INPUT}", "-timeout=20", "-malloc_limit_mb=1024", "-rss_limit_mb=3072"]


def write_seeds(name, folder):
    make, patterns, _ = TARGETS[name]
    real = [path for path in project.corpus_files(*patterns) if path.is_file()]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        seeds = [*make(), *(path.read_bytes() for path in real)]
        os.chdir(project.ROOT)
    for seed in seeds:
        if len(seed) <= LARGEST_INPUT:
            (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def write_dictionary(name, path):
    """The short strings in the parser's source are the keywords of its format."""
    sources = (file for folder in TARGETS[name][2] for file in (project.ROOT / folder).glob("*.c"))
    words = {word for file in sources for word in
             re.findall(r'"[\w#{*][\w :|#{}*/-]{0,27}"', file.read_text("utf-8"), re.ASCII)}
    path.write_text("\n".join(sorted(words)))


def fuzz(name, seconds):
    """Starts again after each finding. Returns the executions and the kinds of finding."""
    folder = project.BUILD.resolve() / "fuzz" / name
    (folder / "inputs").mkdir(parents=True, exist_ok=True)
    write_seeds(name, folder / "inputs")
    write_dictionary(name, folder / "words")
    environment = {**os.environ, "TOONBAKE_FUZZ_TARGET": name, "OMP_NUM_THREADS": "1",
                   "UBSAN_OPTIONS": "print_stacktrace=1",
                   "ASAN_OPTIONS": "malloc_context_size=6:quarantine_size_mb=32"}
    executions, findings = 0, set()
    end = time.monotonic() + seconds
    with open(folder / "log", "w") as log:
        while (left := round(end - time.monotonic())) > 0:
            done = subprocess.run(
                [project.BUILD.resolve() / "tests" / "fuzzer", "inputs", "-dict=words", *LIMITS,
                 f"-max_total_time={left}", "-print_final_stats=1",
                 "-entropic_scale_per_exec_time=1"], cwd=folder, env=environment,
                stderr=subprocess.PIPE, text=True, errors="replace")
            print(done.stderr, file=log, flush=True)
            executions += sum(map(int, re.findall(r"executed_units: (\d+)", done.stderr)))
            if done.returncode != 0:
                cause = re.search(r"\S+ broken promise.*|SUMMARY.*", done.stderr)
                findings.add(cause[0] if cause else f"exit {done.returncode}")
                if "INITED" not in done.stderr:
                    break  # it would fail on the same seed again
    return round(seconds - max(left, 0)), executions, findings


def main(words):
    seconds = int(words.pop(0)) if words and words[0].isdigit() else 300
    if unknown := set(words) - set(TARGETS):
        sys.exit(f"No target {', '.join(unknown)}; choose from {', '.join(TARGETS)}")
    print("| Target | Seconds | Executions | Findings |\n|---|---|---|---|")
    failed = False
    for name in words or TARGETS:
        spent, executions, findings = fuzz(name, seconds)
        print(f"| {name} | {spent} | {executions:,} | {len(findings)} |", flush=True)
        for finding in sorted(findings):
            print(f"{finding}\n  see {project.BUILD}/fuzz/{name}/log", file=sys.stderr)
            failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
