"""Measures Hypothesis on one fault, in the current folder: peer.py FAULT SEED CUT_OFF_SECONDS"""

import json
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from typing import TypeVar

import hypothesis
import machines
from hypothesis.errors import Flaky
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test
from measurement import MODELS, Measurement
from transports import Command, CutOff, Http, Lines, Transport

T = TypeVar("T", bound=Transport)

SETTINGS = hypothesis.settings(
    database=None,
    deadline=None,
    derandomize=False,
    # Only a shrunk failure or the cut-off ends a run.
    max_examples=10**9,
    phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
    # statewise also stops searching at its first failure.
    report_multiple_bugs=False,
    suppress_health_check=list(hypothesis.HealthCheck),
)


def search(
    machine: Callable[[T], RuleBasedStateMachine], program: T, seed: int, start: float
) -> Measurement:
    runs_before_last_sequence = 0

    @hypothesis.seed(seed)
    def fresh_machine() -> RuleBasedStateMachine:
        nonlocal runs_before_last_sequence
        program.reset()
        fresh = machine(program)
        runs_before_last_sequence = program.runs
        return fresh

    with closing(program):
        try:
            # Its documentation allows any factory, though its annotation asks for a class.
            run_state_machine_as_test(fresh_machine, settings=SETTINGS)  # type: ignore[arg-type]
        except (CutOff, Flaky):
            # A sequence that the cut-off ends early may look flaky to Hypothesis.
            if time.monotonic() < program.deadline:
                raise
            length = None
        except AssertionError:
            # Hypothesis ends by replaying the shrunk failure.
            length = program.runs - runs_before_last_sequence
        else:
            sys.exit("Hypothesis ran out of sequences without a failure")
        return Measurement(program.runs, time.monotonic() - start, length)


def measure(fault: str, seed: int, cut_off: float) -> Measurement:
    # The clock starts after Python and Hypothesis have loaded, which favours the peer.
    start = time.monotonic()
    deadline = start + cut_off
    script = MODELS[fault].with_suffix(".py")
    match fault:
        case "tinydb":
            driver = script.with_stem("tinydb_driver")
            return search(machines.TinyDb, Lines(deadline, driver), seed, start)
        case "sqlite-utils":
            return search(machines.SqliteUtils, Command(deadline, "sqlite-utils"), seed, start)
        case "editor":
            return search(machines.Editor, Lines(deadline, script), seed, start)
        case "bookings":
            return search(machines.Bookings, Http(deadline, script), seed, start)
        case "notes":
            return search(machines.Notes, Command(deadline, sys.executable, script), seed, start)
    raise ValueError(f"no machine for {fault}")


if __name__ == "__main__":
    print(json.dumps(asdict(measure(sys.argv[1], int(sys.argv[2]), float(sys.argv[3])))))
