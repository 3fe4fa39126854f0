"""Markdown tables whose rows are measured as they are printed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from timed_runs import Cost, Statewise, Unmeasured, WrongResult

Row = Callable[[Statewise], list[str]]


@dataclass(frozen=True)
class Table:
    name: str
    legend: str
    columns: list[str]
    rows: Mapping[str, Row]

    def measure(self, statewise: Statewise, names: list[str]) -> bool:
        """Returns whether every run did what it should."""
        print(f"## {self.name}\n\n{self.legend}\n")
        print_line(["Name", *self.columns])
        print("|---|" + "--:|" * len(self.columns))
        sound = True
        for name in names:
            try:
                cells = self.rows[name](statewise)
            except Unmeasured as reason:
                sound &= not isinstance(reason, WrongResult)
                cells = ["**" + " ".join(str(reason).replace("|", " ").split())[:300] + "**"]
            print_line([f"`{name}`", *cells])
        print()
        return sound


def print_line(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def duration(cost: Cost) -> str:
    scale, unit = (1, "s") if cost.wall >= 1 else (1e3, "ms") if cost.wall >= 1e-3 else (1e6, "µs")
    return f"{cost.wall * scale:,.1f} ({cost.cpu * scale:,.1f}) {unit}"


def ratio(cost: Cost, base: Cost) -> str:
    return f"{cost.wall / base.wall:.1f}× ({cost.cpu / base.cpu:.1f}×)"
