"""Two jobs against one."""

from figure_tables import Table, duration, ratio
from sized_inputs import command
from timed_runs import Cost, Statewise, expect, search

STEPS = 400


def busy_command(statewise: Statewise) -> list[str]:
    def step(jobs: int) -> Cost:
        with command("awk", "BEGIN { for (n = 0; n < 300000; n++); }").written() as folder:
            run = statewise.run(search(STEPS, jobs=jobs), folder)
        expect(run.result["steps"] >= STEPS and run.result["jobs"] == jobs, "every step and job")
        return run.cost / int(run.result["steps"])

    one, two = step(1), step(2)
    return [duration(one), duration(two), ratio(one, two)]


JOBS = Table(
    "jobs",
    "A step of a program that keeps a core busy. The target is a gain of 1.8× in wall time.",
    ["One job", "Two jobs", "Gain"],
    {"jobs-command": busy_command},
)
