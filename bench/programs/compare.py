"""Compares statewise with a Hypothesis state machine that drives the same programs."""

import argparse
import sys
from pathlib import Path

from measurement import MODELS
from table import Medians, Row, render
from testers import PEER_CACHE, install_programs, measure_peer, measure_statewise


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def compare(binary: Path, fault: str, seeds: int, cut_off: int) -> Row:
    ours, peer = [], []
    for seed in range(1, seeds + 1):
        ours.append(measure_statewise(binary, fault, seed, cut_off))
        peer.append(measure_peer(fault, seed, cut_off))
        print(f"{fault}, seed {seed}: ours {ours[-1]}, peer's {peer[-1]}", file=sys.stderr)
    return Row(fault, Medians(ours), Medians(peer))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"The peer's results are kept in {PEER_CACHE}. Delete it to measure them again.",
    )
    parser.add_argument("statewise", type=Path, help="the binary, from a release build")
    parser.add_argument("--seeds", type=positive, default=5, help="default: %(default)s")
    parser.add_argument(
        "--cut-off", type=positive, default=300, help="seconds for a run; default: %(default)s"
    )
    parser.add_argument("--faults", nargs="+", choices=MODELS, default=list(MODELS))
    options = parser.parse_args()
    binary = options.statewise.resolve()
    if not binary.is_file():
        parser.error(f"there is no file {binary}")

    install_programs()
    rows = [compare(binary, fault, options.seeds, options.cut_off) for fault in options.faults]
    print(render(rows, options.seeds, options.cut_off))


if __name__ == "__main__":
    main()
