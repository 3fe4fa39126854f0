"""The results as a Markdown table."""

from dataclasses import dataclass
from statistics import geometric_mean, median

from measurement import Measurement

TARGET_GAIN = 5
HEADER = [
    "| Fault | Runs | Peer's | Gain | Seconds | Peer's | Gain | Length | Peer's |",
    "|---|--:|--:|--:|--:|--:|--:|--:|--:|",
]


class Medians:
    """One tester on one fault, over all seeds."""

    def __init__(self, measurements: list[Measurement]) -> None:
        lengths = [each.length for each in measurements if each.length is not None]
        self.runs = median(each.runs for each in measurements)
        self.seconds = median(each.seconds for each in measurements)
        self.length = f"{median(lengths):g}" if lengths else "–"
        self.mark = "+" * (len(measurements) - len(lengths))


@dataclass(frozen=True)
class Row:
    fault: str
    ours: Medians
    peer: Medians

    @property
    def run_gain(self) -> float:
        return self.peer.runs / self.ours.runs

    @property
    def time_gain(self) -> float:
        return self.peer.seconds / self.ours.seconds

    def cells(self) -> list[str]:
        both = (self.ours, self.peer)
        return [
            self.fault,
            *(f"{tester.runs:,.0f}{tester.mark}" for tester in both),
            f"{self.run_gain:.1f}×",
            *(f"{tester.seconds:.2f}{tester.mark}" for tester in both),
            f"{self.time_gain:.1f}×",
            *(tester.length for tester in both),
        ]


def overall(gains: list[float]) -> str:
    mean = geometric_mean(gains)
    return f"{mean:.1f}×" if mean >= TARGET_GAIN else f"{mean:.1f}×, **missed**"


def render(rows: list[Row], seeds: int, cut_off: int) -> str:
    run_gain = overall([row.run_gain for row in rows])
    time_gain = overall([row.time_gain for row in rows])
    means = ["Geometric mean", "", "", run_gain, "", "", time_gain, "", ""]
    body = [f"| {' | '.join(cells)} |" for cells in [*(row.cells() for row in rows), means]]
    legend = [
        f"Medians over {seeds} seeds, up to a shrunk failure. A gain is the peer's figure divided",
        f"by ours, and the target is {TARGET_GAIN}×. Each `+` is a seed that was cut off after",
        f"{cut_off} s: it counts with what it had spent by then, and has no length.",
    ]
    return "\n".join([*HEADER, *body, "", *legend])
