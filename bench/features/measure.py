"""Times each feature of the statewise binary, and prints Markdown tables."""

import argparse
import sys
from fnmatch import fnmatch
from pathlib import Path

from false_alarms import alarms_table
from figure_tables import Table
from shortest_paths import PATHS
from soak import soak_table
from step_costs import FOLDERS, STEPS
from tenfold import TENFOLD
from timed_runs import Statewise
from two_jobs import JOBS

USUAL_TABLES = [STEPS, FOLDERS, PATHS, JOBS, TENFOLD]


def matching(table: Table, patterns: list[str]) -> list[str]:
    return [
        name
        for name in table.rows
        if any(pattern == table.name or fnmatch(name, pattern) for pattern in patterns)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="It needs GNU time and coreutils, sqlite3, Node and npm. It exits with 1 if a run "
        "did not do what it should, but not for a missed target.",
    )
    parser.add_argument("statewise", type=Path, help="the binary, from a release build")
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="NAME",
        default=[table.name for table in USUAL_TABLES],
        help="tables, rows, or patterns such as 'ops-*'; `soak` and `alarms` run only if named; "
        "default: %(default)s",
    )
    parser.add_argument(
        "--soak-seconds", type=int, default=600, help="for each row; default: %(default)s"
    )
    parser.add_argument("--seeds", type=int, default=100, help="for `alarms`; default: %(default)s")
    options = parser.parse_args()
    statewise = Statewise(options.statewise.resolve())
    if not statewise.binary.is_file():
        parser.error(f"there is no file {statewise.binary}")
    tables = [*USUAL_TABLES, soak_table(options.soak_seconds), alarms_table(options.seeds)]
    for pattern in options.only:
        if not any(matching(table, [pattern]) for table in tables):
            parser.error(f"no table or row is named {pattern}")

    print("Times are wall time, with the CPU time of the run and its children in brackets.\n")
    chosen = [(table, matching(table, options.only)) for table in tables]
    sound = [table.measure(statewise, names) for table, names in chosen if names]
    sys.exit(0 if all(sound) else 1)


if __name__ == "__main__":
    main()
