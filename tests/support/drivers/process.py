"""Starts an engine, and trades JSON with a script inside it."""
import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent
EVERYTHING = os.environ.get("TOONBAKE_ENGINES") == "all"
SECONDS = 3600 if EVERYTHING else 600


def program(variable):
    if variable not in os.environ:
        pytest.skip(f"{variable} is not set; tests/engines/run.sh sets it")
    return os.environ[variable]


def run(command):
    """Returns all that it printed. A run that hangs is ended with every process that it made."""
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          stdin=subprocess.DEVNULL, encoding="utf-8", errors="replace",
                          start_new_session=True) as process:
        try:
            log = process.communicate(timeout=SECONDS)[0]
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert process.returncode == 0, f"exit {process.returncode}\n{log[-4000:]}"
    return log


def ask(command, request):
    """The command's last two arguments name the request's file and the answer's. Returns the
    answer and the log."""
    with tempfile.TemporaryDirectory() as folder:
        asked, answered = Path(folder, "request.json"), Path(folder, "answer.json")
        asked.write_text(json.dumps(request, default=str))
        log = run([*command, asked, answered])
        assert answered.exists(), log[-4000:]
        return json.loads(answered.read_bytes()), log
