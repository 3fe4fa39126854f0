"""The three ways in which the peer reaches a program. They are those of statewise's models."""

import json
import shutil
import socket
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from http.client import HTTPConnection
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

LOOPBACK = "127.0.0.1"
POLL_SECONDS = 0.002


class CutOff(BaseException):
    """Time is up. Hypothesis would take an `Exception` for a failure, and shrink it."""


class Transport(ABC):
    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self.runs = 0

    def count_run(self) -> None:
        if time.monotonic() > self.deadline:
            raise CutOff
        self.runs += 1

    @abstractmethod
    def reset(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...


class Lines(Transport):
    """One long-lived process, which a line resets. If it crashes, the sequence has failed."""

    def __init__(self, deadline: float, script: Path) -> None:
        super().__init__(deadline)
        self.script = script
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, self.script], stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True
        )

    def exchange(self, op: str, args: dict[str, object]) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"op": op, "args": args}), file=self.process.stdin, flush=True)
        if reply := self.process.stdout.readline():
            return json.loads(reply)
        self.close()
        # One that cannot even be reset is broken, and must not count as a finding.
        problem = RuntimeError if op == "reset" else AssertionError
        raise problem(f"{self.script} gave no answer to {op}")

    def send(self, op: str, **args: object) -> Any:
        self.count_run()
        return self.exchange(op, args)

    def reset(self) -> None:
        if self.process.returncode is not None:
            self.start()
        self.exchange("reset", {})

    def close(self) -> None:
        if self.process.returncode is None:
            self.process.communicate()


class Http(Transport):
    """One server on a connection that is kept alive, which a request resets."""

    def __init__(self, deadline: float, script: Path) -> None:
        super().__init__(deadline)
        with socket.create_server((LOOPBACK, 0)) as placeholder:
            port = placeholder.getsockname()[1]
        self.server = subprocess.Popen([sys.executable, script, str(port)])
        self.connection = HTTPConnection(LOOPBACK, port)
        while self.connection.sock is None:
            try:
                self.connection.connect()
            except ConnectionRefusedError:
                if self.server.poll() is not None:
                    raise
                time.sleep(POLL_SECONDS)

    def exchange(self, method: str, path: str, body: dict[str, object]) -> tuple[int, Any]:
        self.connection.request(method, path, json.dumps(body) if body else None)
        response = self.connection.getresponse()
        return response.status, json.load(response)

    def request(self, method: str, path: str, **body: object) -> tuple[int, Any]:
        self.count_run()
        return self.exchange(method, path, body)

    def reset(self) -> None:
        self.exchange("POST", "/reset", {})

    def close(self) -> None:
        self.connection.close()
        self.server.terminate()
        self.server.wait()


class Command(Transport):
    """A process a step, in a folder that is emptied to reset it."""

    def __init__(self, deadline: float, *command: str | Path) -> None:
        super().__init__(deadline)
        self.command = command
        self.folder = Path("state")
        self.folder.mkdir()

    def run(self, *words: str, stdin: str = "") -> str:
        self.count_run()
        return subprocess.check_output(
            [*self.command, *words], cwd=self.folder, input=stdin, text=True
        )

    def reset(self) -> None:
        shutil.rmtree(self.folder)
        self.folder.mkdir()

    def close(self) -> None:
        shutil.rmtree(self.folder)
