"""A process that walks around a ring of SIZE places, and stays put on a line it does not know."""

import os
import sys

# It shows only a remainder, so that telling two places apart takes more than one step.
SHOWN = 7


def moved(place: int, line: bytes, size: int) -> int:
    return {b"next": place + 1, b"jump": place * 3 + 2, b"reset": 0}.get(line, place) % size


def main() -> None:
    place, size = 0, int(sys.argv[1])
    for line in sys.stdin.buffer:
        place = moved(place, line.rstrip(), size)
        os.write(1, b"%d\n" % (place % SHOWN))


if __name__ == "__main__":
    main()
