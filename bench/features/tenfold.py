"""Every command, strategy, driver and oracle, on a usual input and on one ten times the size."""

from collections.abc import Callable
from dataclasses import dataclass

import sized_inputs as inputs
from figure_tables import Table, duration, ratio
from timed_runs import CutOff, Input, Run, Statewise, expect, search

# Whether a run on an input of that size did its work.
Check = Callable[[Run, int], bool]


@dataclass(frozen=True)
class Case:
    build: Callable[[int], Input]
    usual_size: int
    line: str
    check: Check
    exit_code: int = 0
    # Untimed runs, whose outputs become 1.json, 2.json and so on.
    earlier: tuple[str, ...] = ()

    def run(self, statewise: Statewise, size: int) -> Run:
        with self.build(size).written() as folder:
            for number, line in enumerate(self.earlier, 1):
                (folder / f"{number}.json").write_text(statewise.run(line, folder).output)
            run = statewise.run(self.line, folder, self.exit_code)
        expect(self.check(run, size), f"other counts at size {size}: {run.output}")
        return run

    def __call__(self, statewise: Statewise) -> list[str]:
        statewise.require(self.line)
        usual = self.run(statewise, self.usual_size)
        cells = [f"{self.usual_size:,}", duration(usual.cost)]
        try:
            large = self.run(statewise, self.usual_size * 10)
        except CutOff as reason:
            return [*cells, f"**{reason}**"]
        peaks = f"{usual.peak_mib:.0f} → {large.peak_mib:.0f}"
        growth = f"{large.peak_mib / usual.peak_mib:.1f}×"
        return [*cells, duration(large.cost), ratio(large.cost, usual.cost), peaks, growth]


def at_least(count: int, field: str = "steps") -> Check:
    return lambda run, _: run.result[field] >= count


def as_many(field: str) -> Check:
    return lambda run, size: run.result[field] >= size


def searched(build: Callable[[int], Input], size: int, steps: int, flags: str = "") -> Case:
    return Case(build, size, search(steps, flags), at_least(steps))


def complete(run: Run, _: int) -> bool:
    return bool(run.result["guarantee"])


def exhaustive(run: Run, _: int) -> bool:
    return bool(run.result["exhaustive"])


def names_last_state(run: Run, size: int) -> bool:
    return f"S{size - 1}" in run.output


def has_tests(run: Run, size: int) -> bool:
    return run.output.count('"inputs"') >= size // 10


def fails_at_size(run: Run, size: int) -> bool:
    return [len(failure["steps"]) for failure in run.result["failures"]] == [size]


CHECK = "check model.yaml --json"
REPLAY = "replay model.yaml scenario.json --json"
EXPLORE = "explore model.yaml --json --seed 1"
SUITE = "test model.yaml --json --jobs 1 --strategy suite"
RELIABILITY = "reliability model.yaml --json --seed 1 --jobs 1 --trials 1000"
FIND = search(1_000_000)
SHARDS = (search(10_000, "--shard 1/2"), search(10_000, "--shard 2/2"))

CASES = {
    "files-search": searched(inputs.folder, 200, 200),
    "files-replay": Case(inputs.folder, 200, REPLAY, at_least(inputs.SCENARIO_STEPS)),
    "files-explore": Case(inputs.folder_of_few_states, 200, EXPLORE, at_least(11, "states")),
    "files-against": searched(inputs.folder, 200, 100, "--against truncate"),
    "files-upgrade": searched(inputs.folder, 200, 100, "--upgrade-from truncate"),
    "files-laws": searched(inputs.folder_with_law, 200, 100),
    "megabytes-search": searched(inputs.heavy_folder, 20, 200),
    "rows-sqlite": searched(inputs.sqlite_table, 10_000, 50),
    "rows-postgres": searched(inputs.postgres_table, 10_000, 20),
    "ops-search": searched(inputs.operations, 20, 10_000),
    "ops-random": searched(inputs.operations, 20, 10_000, "--strategy random"),
    "ops-art": searched(inputs.operations, 20, 10_000, "--strategy art"),
    "ops-sarte": searched(inputs.operations, 20, 10_000, "--strategy sarte"),
    "ops-enumerate": searched(inputs.operations, 20, 10_000, "--strategy enumerate"),
    "ops-preferences": Case(inputs.preferences, 20, search(10_000), as_many("steps")),
    "ops-server": searched(inputs.routes, 20, 2000),
    "ops-check": Case(inputs.operations, 20, CHECK, exhaustive),
    "ops-reliability": Case(inputs.profiled_operations, 20, RELIABILITY, at_least(1000, "trials")),
    "states-search": searched(inputs.chart, 50, 10_000),
    "states-test-suite": Case(inputs.chart, 50, SUITE, complete),
    "states-suite": Case(inputs.chart, 50, "suite model.yaml --extra-states 1", has_tests),
    "states-check": Case(inputs.chart, 50, CHECK, as_many("model_states")),
    "states-explore": Case(
        inputs.chart,
        50,
        EXPLORE,
        lambda run, size: len(run.result["exploration"]["behind"]) == size,
    ),
    "states-draw-svg": Case(inputs.chart, 50, "draw model.yaml --format svg", names_last_state),
    "states-draw-dot": Case(inputs.chart, 50, "draw model.yaml --format dot", names_last_state),
    "states-html": searched(inputs.chart, 50, 10_000, "--html report.html"),
    "states-merge": Case(
        inputs.chart, 50, "merge 1.json 2.json --json", at_least(10_000), earlier=SHARDS
    ),
    "items-search": searched(inputs.variables, 1000, 200),
    "failure-search": Case(inputs.overflow, 1000, FIND, fails_at_size, exit_code=1),
    "failure-replay": Case(inputs.overflow, 1000, REPLAY, fails_at_size, exit_code=1),
    "failure-html": Case(
        inputs.overflow, 1000, f"{REPLAY} --html report.html", fails_at_size, exit_code=1
    ),
}

TENFOLD = Table(
    "tenfold",
    "A whole run, with the same budget on both inputs. A name starts with what grows. The target\n"
    "is at most about 10× in time and memory, unless the result itself is larger.",
    ["Usual size", "Usual", "Ten times", "Time", "Peak MiB", "Memory"],
    CASES,
)
