"""Driving the real `brain` command from outside."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import suppress

import httpx
import psutil
import psycopg

from brain.runtime.home import Home
from tests.support.machine import ROOT, eventually, free_port


class Brain:
    def __init__(self, home):
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [str(ROOT / "bin" / "brain")]
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("DJANGO_")}
        self.env["BRAIN_HOME"] = str(home)
        self.options = {"cwd": home.parent}
        self.process, self.seen = None, set()
        self.log = home.parent / "up.log"

    def start_from(self, template):
        """Spares the test a first start's migrations, which take as long as all the rest of it."""
        self.home.mkdir(mode=0o700)
        shutil.copytree(Home(template).postgres, Home(self.home).postgres)

    def run(self, *arguments, check=True):
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.env,
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
            **self.options,
        )
        assert not check or result.returncode == 0, result.stderr
        assert "Traceback" not in result.stderr
        return result

    def up(self, *arguments):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "up", "--port", str(self.port), *arguments],
                env=self.env,
                stdout=log,
                stderr=log,
                **self.options,
            )
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, 180)
        assert self.process.poll() is None, self.output
        self.descendants()

    @property
    def output(self):
        return self.log.read_text()

    @property
    def password_link(self):
        return re.search(r"http\S+/welcome/\S+", self.output)[0]

    def token(self, scope):
        return self.run("token", "create", f"{scope} token", "--scope", scope).stdout.strip()

    def api(self):
        headers = {"Authorization": f"Bearer {self.token('review')}"}
        return httpx.Client(
            base_url=f"{self.url}/api/", headers=headers, timeout=60, trust_env=False
        )

    def database(self):
        return psycopg.connect(host=str(Home(self.home.resolve()).postgres_sockets), user="brain")

    def settle(self, api):
        def idle():
            with suppress(httpx.TransportError):
                response = api.get("status/")
                return response.is_success and response.json()["pending_jobs"] == 0

        eventually(idle, 180)

    def descendants(self):
        found = psutil.Process(self.process.pid).children(recursive=True)
        self.seen.update(found)
        return found

    def child(self, marker):
        children = psutil.Process(self.process.pid).children()
        return next((each for each in children if marker in _command_line(each)), None)

    def survivors(self):
        return [each for each in self.seen if _command_line(each)]

    def stop(self):
        self.descendants()
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)

    def close(self):
        if self.process and self.process.poll() is None:
            self.stop()
        for process in self.survivors():
            with suppress(psutil.Error):
                process.kill()

    @property
    def sockets(self):
        return Home(self.home.resolve()).sockets


def _command_line(process):
    try:
        alive = process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return " ".join(process.cmdline()) if alive else ""
    except psutil.Error:
        return ""


def a_bill(number):
    """A source that the rules understand, so that it reaches review."""
    return (
        f"Baird Roofing Ltd\nInvoice F-{number}\nDate: 2 March 2026\nTotal due: EUR {number}.50\n"
    )
