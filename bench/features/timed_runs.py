"""Runs a program once, and says what that cost."""

import json
import resource
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any

Json = dict[str, Any]

CUT_OFF_SECONDS = 60
TIMED_OUT = 124


class Unmeasured(Exception):
    """Why a row has no figure."""


class CutOff(Unmeasured):
    """The run took too long."""


class WrongResult(Unmeasured):
    """The run did not do what it was to be timed for."""


@dataclass(frozen=True)
class Cost:
    wall: float
    # With that of all children.
    cpu: float

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(self.wall - other.wall, self.cpu - other.cpu)

    def __truediv__(self, count: int) -> "Cost":
        return Cost(self.wall / count, self.cpu / count)


@dataclass(frozen=True)
class Run:
    cost: Cost
    # Of the largest process.
    peak_mib: float
    output: str

    @property
    def result(self) -> Json:
        return dict(json.loads(self.output))


def clocks() -> Cost:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime)


def timed(words: Sequence[str], folder: Path, exit_code: int = 0) -> Run:
    # GNU time, since a child of Python inherits Python's peak memory.
    with NamedTemporaryFile("r") as peak:
        watched = ["time", "-qf%M", "-o", peak.name, "timeout", "-k10", str(CUT_OFF_SECONDS)]
        start = clocks()
        ended = subprocess.run(
            [*watched, *words], cwd=folder, capture_output=True, text=True, check=False
        )
        cost = clocks() - start
        peak_mib = int(peak.read()) / 1024
    if ended.returncode == TIMED_OUT or cost.wall > CUT_OFF_SECONDS:
        raise CutOff(f"cut off after {CUT_OFF_SECONDS} s ({cost.cpu:.0f} s of CPU)")
    if ended.returncode != exit_code:
        raise WrongResult(f"exit code {ended.returncode}: {ended.stderr or ended.stdout}")
    return Run(cost, peak_mib, ended.stdout)


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="statewise-bench-") as name:
        yield Path(name)


@dataclass(frozen=True)
class Input:
    model: Json
    # By their path from the model.
    files: Mapping[str, bytes] = field(default_factory=dict)

    @contextmanager
    def written(self) -> Iterator[Path]:
        # JSON is YAML.
        files = {"model.yaml": json.dumps(self.model, indent=1).encode(), **self.files}
        with scratch() as folder:
            for name, content in files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            yield folder


@dataclass(frozen=True)
class Statewise:
    binary: Path

    def words(self, line: str) -> list[str]:
        return [str(self.binary), *line.split()]

    def run(self, line: str, folder: Path, exit_code: int = 0) -> Run:
        return timed(self.words(line), folder, exit_code)

    def require(self, line: str) -> None:
        """Skips what an older binary cannot do."""
        command, *rest = line.split()
        usage = subprocess.run(self.words(f"{command} --help"), capture_output=True, check=False)
        flags = [word for word in rest if word.startswith("--")]
        unknown = [flag for flag in flags if flag.encode() not in usage.stdout]
        if usage.returncode or unknown:
            name = command if usage.returncode else unknown[0]
            raise Unmeasured(f"skipped: this binary has no `{name}`")


def search(steps: int, flags: str = "", jobs: int = 1) -> str:
    return f"test model.yaml --json --seed 1 --jobs {jobs} --steps {steps} {flags}"


def expect(holds: bool, what: str) -> None:
    if not holds:
        raise WrongResult(f"expected {what}")
