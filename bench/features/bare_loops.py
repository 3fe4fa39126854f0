"""What a step costs without statewise."""

import os
import socket
import subprocess
from collections.abc import Callable

from constant_server import ANSWER
from sized_inputs import RING_DRIVER, SERVER
from timed_runs import Cost, clocks, expect, scratch, timed

# Runs so many steps.
Loop = Callable[[int], None]


def shell_loop(command: str) -> Loop:
    def loop(steps: int) -> None:
        script = f"n=0; while [ $n -lt {steps} ]; do {command} $n; n=$((n + 1)); done"
        with scratch() as folder:
            timed(["sh", "-ec", script], folder)

    return loop


def line_loop(steps: int) -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen([*RING_DRIVER, "1"], stdin=pipe, stdout=pipe) as driver:
        assert driver.stdin and driver.stdout
        sent, answers = driver.stdin.fileno(), driver.stdout.fileno()
        for _ in range(steps):
            os.write(sent, b'{"op":"op0","args":{"key":1}}\n')
            expect(os.read(answers, 64) == b"0\n", "the driver's answer")


def http_loop(keep_alive: bool) -> Loop:
    request = b"GET /0/1 HTTP/1.1\r\nHost: localhost\r\n\r\n"

    def loop(steps: int) -> None:
        connections, requests = (1, steps) if keep_alive else (steps, 1)
        with subprocess.Popen([*SERVER, "0"], stdout=subprocess.PIPE) as server:
            assert server.stdout
            try:
                address = ("127.0.0.1", int(server.stdout.readline()))
                for _ in range(connections):
                    with socket.socket() as connection:
                        connection.connect(address)
                        for _ in range(requests):
                            connection.sendall(request)
                            expect(connection.recv(1024).endswith(ANSWER), "the server's answer")
            finally:
                server.terminate()

    return loop


def bare_step(loop: Loop, steps: int) -> Cost:
    def cost(count: int) -> Cost:
        start = clocks()
        loop(count)
        return clocks() - start

    return (cost(steps) - cost(0)) / steps
