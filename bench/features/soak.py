"""Memory and disk over a long run. It reads /proc, so it needs Linux."""

import json
import os
import subprocess
import time
from pathlib import Path

from figure_tables import Row, Table
from sized_inputs import command, ring
from timed_runs import Input, Statewise, expect, scratch

SAMPLES = 10


def resident_mib(process: int) -> float:
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def disk_mib(folder: Path) -> float:
    # Files vanish while du reads, so its exit code says nothing.
    usage = subprocess.run(["du", "-sk", folder], capture_output=True, check=False)
    return int(usage.stdout.split()[0]) / 1024


def soaked(subject: Input, seconds: int) -> Row:
    def row(statewise: Statewise) -> list[str]:
        # The run outlasts the last sample.
        words = statewise.words(f"test model.yaml --json --seed 1 --time {seconds + 1}s")
        cells = []
        with subject.written() as folder, scratch() as temporary:
            environment = os.environ | {"TMPDIR": str(temporary)}
            with subprocess.Popen(
                words, cwd=folder, env=environment, stdout=subprocess.PIPE
            ) as run:
                for _ in range(SAMPLES):
                    time.sleep(seconds / SAMPLES)
                    expect(run.poll() is None, "the run to last")
                    cells.append(f"{resident_mib(run.pid):.0f} / {disk_mib(temporary):.1f}")
                result = json.loads(run.communicate()[0])
            expect(run.returncode == 0 and result["ending"] == "time", "a pass, ended by the time")
            expect(not any(temporary.iterdir()), "no file to be left")
        return [*cells, f"{result['steps']:,}"]

    return row


def soak_table(seconds: int) -> Table:
    # In both, nearly every step leads to a state that is new.
    rewrites = command("sh", "-c", 'yes "$(cksum note 2>&1) $0" | head -c 20000 >new; mv new note')
    push = {"args": {"item": "int"}, "do": "items.push(item)"}
    pop = {"when": "items.length > 0", "do": "items.pop()"}
    stack = Input({"system": ring(1), "vars": {"items": []}, "ops": {"push": push, "pop": pop}})
    return Table(
        "soak",
        "MiB of resident memory / of scratch folders, during a search on all cores. Both should\n"
        "level off, and snapshots are capped at 512 MiB.",
        [*(f"{seconds * (n + 1) / SAMPLES:g} s" for n in range(SAMPLES)), "Steps"],
        {"soak-command": soaked(rewrites, seconds), "soak-process": soaked(stack, seconds)},
    )
