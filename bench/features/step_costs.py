"""The cost of one step, apart from start-up: against a bare loop, and by the size of the folder."""

import shutil

import sized_inputs as inputs
from bare_loops import Loop, bare_step, http_loop, line_loop, shell_loop
from figure_tables import Row, Table, duration, ratio
from timed_runs import Cost, Input, Statewise, expect, search


def step_cost(statewise: Statewise, subject: Input, steps: int) -> Cost:
    with subject.written() as folder:
        short, long = (statewise.run(search(budget), folder) for budget in (steps // 10, steps))
    expect(long.result["steps"] >= steps, f"{steps} steps")
    return (long.cost - short.cost) / int(long.result["steps"] - short.result["steps"])


def against_bare(subject: Input, loop: Loop, steps: int, target: str) -> Row:
    def row(statewise: Statewise) -> list[str]:
        ours, bare = step_cost(statewise, subject, steps), bare_step(loop, steps)
        return [duration(ours), duration(bare), ratio(ours, bare), target]

    return row


def sees_disguised_change(statewise: Statewise, subject: Input) -> bool:
    def rewrite(text: str) -> list[str]:
        return ["sh", "-c", f"echo {text} >note; touch -t 200001010000 note"]

    # The pause lets the file age, since a young one may be read whatever its size and time.
    ops = {"pause": {"command": "sleep 1"}, "disguise": {"command": rewrite("b"), "readonly": True}}
    model = {"system": subject.model["system"] | {"prepare": [rewrite("a")]}, "ops": ops}
    with Input(
        model, {**subject.files, **inputs.scenario("pause", "disguise")}
    ).written() as folder:
        run = statewise.run("replay model.yaml scenario.json --json", folder, exit_code=1)
    return "readonly" in run.result["failures"][0]["check"]


def in_folder(files: int, bytes_each: int = 1000) -> Row:
    def row(statewise: Statewise) -> list[str]:
        subject = inputs.folder(files, bytes_each)
        expect(sees_disguised_change(statewise, subject), "`readonly` to fail")
        return [duration(step_cost(statewise, subject, 600)), "seen"]

    return row


# By its path, since `true` alone is built into the shell.
TRUE = shutil.which("true") or "/bin/true"

STEPS = Table(
    "steps",
    "One step of a search in one job, against a bare loop over the same program.",
    ["statewise", "Bare", "Ratio", "Target"],
    {
        "step-command": against_bare(inputs.command(TRUE), shell_loop(TRUE), 2000, "1.5×"),
        "step-command-writes": against_bare(
            inputs.resized_note(), shell_loop("truncate note -s"), 2000, "1.5×"
        ),
        "step-line": against_bare(inputs.operations(2), line_loop, 50_000, "2×"),
        "step-http-new-connections": against_bare(inputs.routes(2), http_loop(False), 5000, "2×"),
        "step-http-kept-connection": against_bare(inputs.routes(2), http_loop(True), 5000, "2×"),
    },
)

FOLDERS = Table(
    "folders",
    "One step that changes one small file. Its cost should not follow the size of the folder.",
    ["A step", "A change that keeps size and time"],
    {
        "step-20-files": in_folder(20),
        "step-200-files": in_folder(200),
        "step-2000-files": in_folder(2000),
        "step-200-mb": in_folder(20, 10_000_000),
    },
)
