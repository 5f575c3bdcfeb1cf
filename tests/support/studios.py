"""Starts `toonbake studio`, and talks to it as its page does."""
import contextlib
import http.client
import json
import os
import shlex
import shutil
import subprocess
from urllib.parse import urlsplit

import project


class Studio:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:"), self.address
        self.port, self.prefix = urlsplit(self.address).port, urlsplit(self.address).path

    def request(self, method, path, body=None, **headers):
        """Returns the response, with its `body` read."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, 300)) as link:
            link.request(method, path, body, {name.replace("_", "-"): value
                                              for name, value in headers.items()})
            response = link.getresponse()
            response.body = response.read()
            return response

    def ask(self, action, body=b"", status=200):
        """Returns the JSON answer, with what was written to memory as "bytes"."""
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        response = self.request("POST", self.prefix + action, data)
        assert response.status == status, response.body
        text, _, rest = response.body.partition(b"\0")
        return {**json.loads(text), "bytes": rest}

    def run(self, command, status=200, **options):
        return self.ask("run", {"command": command, "options": options}, status)

    def frame(self, **options):
        """The project's picture as the page gets it."""
        state = self.ask("state")
        return self.run("preview", input=state["manifest"], **options,
                        output=state["root"] + ".toonbake/memory/frame.rgba")["bytes"]

    def browse(self, *words, script="browse_studio.js"):
        """Plays a scene of browse_studio.js, and returns what it saw."""
        browser = shutil.which("chromium") or shutil.which("chromium-browser")
        assert browser, "install Chromium"
        return json.loads(project.node(script, browser, self.address, *words))


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield Studio(process)
        finally:
            was_running = process.poll() is None
            process.terminate()
        assert process.wait(60) == 0 or not was_running or "TOONBAKE_RUNNER" in os.environ


def started(*words):
    runner = shlex.split(os.environ.get("TOONBAKE_RUNNER", ""))
    return running([*runner, project.TOONBAKE, "studio", "--no-browser", *map(str, words)])
