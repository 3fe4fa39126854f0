"""What is measured, and on which faults."""

from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent.parent / "examples"

# Each fault's model. Its program lies beside it, or is in requirements.txt.
MODELS = {
    "tinydb": EXAMPLES / "tinydb/tinydb.yaml",
    "sqlite-utils": EXAMPLES / "sqlite-utils/sqlite-utils.yaml",
    "editor": HERE / "planted/editor.yaml",
    "bookings": HERE / "planted/bookings.yaml",
    "notes": HERE / "planted/notes.yaml",
}


@dataclass(frozen=True)
class Measurement:
    """One tester on one fault with one seed, up to a shrunk failure or the cut-off."""

    # Operations sent to the program, with set-up, shrinking and replays. A reset is not one.
    runs: int
    seconds: float
    # Steps after set-up in the shrunk failure, or None if the run was cut off first.
    length: int | None
