"""Shortest paths to every state of a chart, beside XState."""

import subprocess

from figure_tables import Row, Table, duration, ratio
from sized_inputs import HERE, odometer
from timed_runs import Cost, CutOff, Statewise, expect, timed

XSTATE = "xstate@5.33.4"
INSTALLED = HERE.parent / "target" / XSTATE


def beside_xstate(digits: int) -> Row:
    def row(statewise: Statewise) -> list[str]:
        if not (INSTALLED / "node_modules/xstate").exists():
            subprocess.run(
                ["npm", "install", "--silent", "--prefix", INSTALLED, XSTATE], check=True
            )
        with odometer(digits).written() as folder:
            ours = statewise.run("check model.yaml --json", folder)
        expect(ours.result["exhaustive"], "an exhaustive check")
        expect(ours.result["model_states"] == 10**digits, "every state")
        try:
            peer = timed(["node", str(HERE / "xstate_paths.mjs"), str(digits)], INSTALLED)
        except CutOff as reason:
            return [duration(ours.cost), str(reason)]
        expect(peer.result["paths"] == 10**digits, "a path to every state")
        call = Cost(peer.result["wall"], peer.result["cpu"])
        return [duration(ours.cost), duration(call), ratio(call, ours.cost)]

    return row


PATHS = Table(
    "paths",
    f"`statewise check` against `getShortestPaths` of {XSTATE}, on the same machine written as a\n"
    "model. `check` visits every state breadth first, but prints a path only to a mistake. The\n"
    "gain is XState's call alone over our whole process, and its target is 20× at 100,000 states.",
    ["statewise", "XState", "Gain"],
    {f"paths-{10**digits}": beside_xstate(digits) for digits in (4, 5)},
)
