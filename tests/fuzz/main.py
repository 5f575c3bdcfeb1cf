"""main.py [SECONDS] [NAME...] gives each fuzz target that much processor time, and prints a table.

What a target has learnt, its log and its findings stay in the build folder, under fuzz/NAME.
"""
import hashlib
import os
import re
import subprocess
import sys
import tempfile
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


def sources(name):
    found = [set(project.ROOT.glob(f"{pattern}.c")) for pattern in TARGETS[name][2]]
    assert all(found), f"a source of {name} has moved; mend its row in seeds.py"
    return set().union(*found)


def write_dictionary(name, path):
    """The short strings in the parser's source are the keywords of its format."""
    words = {word for file in sources(name) for word in
             re.findall(r'"[\w#{*][\w :|#{}*/.-]{0,31}"', file.read_text("utf-8"), re.ASCII)}
    path.write_text("\n".join(sorted(words)))


def coverage(name, log):
    """How many edges of the parser's own source were taken, and how many there are."""
    own = sources(name)
    edges = [(int(taken), int(count)) for taken, count, file in
             re.findall(r"COVERED_FUNC: .* edges: (\d+)/(\d+) .* (\S+):\d+$", log, re.MULTILINE)
             if Path(file).resolve() in own]
    return sum(taken for taken, _ in edges), sum(count for _, count in edges)


def processor_time():
    return os.times().children_user + os.times().children_system


def fuzz(name, seconds):
    """Starts again after each finding. Returns the seconds, the log and the kinds of finding."""
    folder = project.BUILD.resolve() / "fuzz" / name
    (folder / "inputs").mkdir(parents=True, exist_ok=True)
    write_seeds(name, folder / "inputs")
    write_dictionary(name, folder / "words")
    environment = {**os.environ, "TOONBAKE_FUZZ_TARGET": name, "OMP_NUM_THREADS": "1",
                   "UBSAN_OPTIONS": "print_stacktrace=1",
                   "ASAN_OPTIONS": "malloc_context_size=6:quarantine_size_mb=32"}
    log, findings = "", set()
    start = processor_time()
    while (left := round(seconds - (processor_time() - start))) > 0:
        done = subprocess.run(
            [project.BUILD.resolve() / "tests" / "fuzzer", "inputs", "-dict=words", *LIMITS,
             "-print_final_stats=1", "-print_coverage=1", "-print_funcs=0",
             "-entropic_scale_per_exec_time=1"],
            cwd=folder, env={**environment, "TOONBAKE_FUZZ_SECONDS": str(left)},
            stderr=subprocess.PIPE, text=True, errors="replace")
        log += done.stderr
        (folder / "log").write_text(log)
        if done.returncode == 0:
            break
        cause = re.search(r"\S+ broken promise.*|SUMMARY.*", done.stderr)
        cause = cause[0] if cause else f"exit {done.returncode}"
        stuck = cause in findings or "INITED" not in done.stderr  # on one fault, or on a seed
        findings.add(cause)
        if stuck:
            break
    return round(processor_time() - start), log, findings


def main(words):
    seconds = int(words.pop(0)) if words and words[0].isdigit() else 300
    if unknown := set(words) - set(TARGETS):
        sys.exit(f"No target {', '.join(unknown)}; choose from {', '.join(TARGETS)}")
    print("| Target | Seconds | Executions | Edges taken | Findings |\n|---|---|---|---|---|")
    failed = False
    for name in words or TARGETS:
        spent, log, findings = fuzz(name, seconds)
        executions = sum(map(int, re.findall(r"executed_units: (\d+)", log)))
        taken, edges = coverage(name, log.rpartition("COVERAGE:")[2])
        print(f"| {name} | {spent} | {executions:,} | {taken:,} of {edges:,} | {len(findings)} |",
              flush=True)
        for finding in sorted(findings):
            print(f"{finding}\n  see {project.BUILD}/fuzz/{name}/log", file=sys.stderr)
            failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
