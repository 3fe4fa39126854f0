"""The examples for many seeds under every strategy. No correct one may fail, and each failure replays."""

import json
import os
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from figure_tables import Row, Table
from sized_inputs import HERE, postgres_url
from timed_runs import Json, Statewise, expect, scratch

EXAMPLES = HERE.parent.parent / "examples"
SEARCHES = ("search", "random", "art", "sarte", "enumerate")
# Each runs to its end, since one that a budget cuts short does not pass.
FINITE = ("suite", "preferences")


@dataclass(frozen=True)
class Example:
    name: str
    steps: int
    strategies: tuple[str, ...] = SEARCHES
    flags: tuple[str, ...] = ()
    is_correct: bool = True

    def result(self, statewise: Statewise, folder: Path, command: str, *words: str) -> Json:
        settings = {"CORRECTED": str(int(self.is_correct))}
        if self.name == "inventory":
            settings["DATABASE_URL"] = postgres_url()
        ended = subprocess.run(
            [str(statewise.binary), command, f"{self.name}.yaml", "--json", *self.flags, *words],
            cwd=folder,
            env=os.environ | settings,
            capture_output=True,
            check=False,
        )
        return dict(json.loads(ended.stdout))

    def count(self, statewise: Statewise, strategy: str, seed: int) -> Counter[str]:
        words = f"--strategy {strategy} --seed {seed} --jobs {1 + seed % 2}".split()
        if strategy not in FINITE:
            words += ["--steps", str(self.steps)]
        with scratch() as folder:
            shutil.copytree(EXAMPLES / self.name, folder, dirs_exist_ok=True)
            shutil.rmtree(folder / "statewise-failures", ignore_errors=True)
            result = self.result(statewise, folder, "test", *words)
            verdicts = ["passed"] if self.is_correct else ["passed", "failed"]
            expect(result["verdict"] in verdicts, f"no such result of {words}: {result}")
            for failure in result["failures"]:
                again = self.result(statewise, folder, "replay", failure["file"])["failures"]
                checks = [other["check"] for other in again]
                expect(checks == [failure["check"]], f"a failure of {words} to replay")
        replayed = len(result["failures"])
        return Counter({result["verdict"]: 1, "replayed": replayed, "steps": result["steps"]})


ROWS = {
    "alarms-microwave": Example(
        "microwave", 200, (*SEARCHES, "suite"), ("--command", "./corrected.sh")
    ),
    "alarms-queue": Example("queue", 2000),
    "alarms-converter": Example("converter", 200, (*SEARCHES, *FINITE)),
    "alarms-inventory": Example("inventory", 20),
    "alarms-faulty-microwave": Example("microwave", 200, (*SEARCHES, "suite"), is_correct=False),
    "alarms-faulty-queue": Example("queue", 2000, is_correct=False),
    "alarms-faulty-converter": Example("converter", 200, (*SEARCHES, *FINITE), is_correct=False),
}


def alarms_table(seeds: int) -> Table:
    def counted(example: Example) -> Row:
        def row(statewise: Statewise) -> list[str]:
            counts: Counter[str] = Counter()
            for seed in range(1, seeds + 1):
                for strategy in example.strategies:
                    counts += example.count(statewise, strategy, seed)
            totals = [counts[name] for name in ("passed", "failed", "replayed", "steps")]
            return [f"{number:,}" for number in (len(example.strategies), example.steps, *totals)]

        return row

    return Table(
        "alarms",
        f"Runs on {seeds} seeds under each strategy that takes the model, in one job and in two by turns.",
        ["Strategies", "Budget", "Passed", "Failed", "Failures replayed", "Steps"],
        {name: counted(example) for name, example in ROWS.items()},
    )
