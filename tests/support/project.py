"""Where the programs and files that tests and benchmarks use are."""
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TOONBAKE_BUILD", ROOT / "build"))
TOONBAKE = Path(os.environ.get("TOONBAKE", BUILD / "toonbake"))
CORPUS = Path(os.environ["TOONBAKE_CORPUS"]).resolve() if "TOONBAKE_CORPUS" in os.environ else None
NODE_MODULES = ROOT / "tests" / "node_modules"
ON_WINDOWS = TOONBAKE.suffix == ".exe"  # run through TOONBAKE_RUNNER, which is Wine
SANITIZED = "TOONBAKE_SANITIZED" in os.environ


def corpus_files(*patterns):
    """Files for `parametrize`: none, so that the test is skipped, where there is no corpus."""
    return sorted({path for pattern in patterns for path in CORPUS.glob(pattern)} if CORPUS else [])


def node(script, *arguments):
    """Runs a script of tests/support under Node.js and returns what it prints."""
    command = ["node", ROOT / "tests" / "support" / script, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
