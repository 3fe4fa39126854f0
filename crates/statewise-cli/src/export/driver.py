"""A suite written by statewise.

It needs a fixture `program` in conftest.py, which gives a freshly reset program with:

- `step(op, args)`, which returns the output;
- `status`, if the model expects others than 0;
- a method for each representation state, if the model has any: its name in snake case,
  with `is_` before `step` and `status`.
"""

import json
from typing import Any

import pytest

INPUTS: list[Any] = []
OUTPUTS: list[Any] = []
TESTS: list[tuple[list[int], list[int]]] = []


def define(table: list[Any], text: str) -> None:
    table.append(json.loads(text))


# The suite goes here.


@pytest.mark.parametrize("number", range(len(TESTS)))
def test_suite(program: Any, number: int) -> None:
    for index, (given, wanted) in enumerate(zip(*TESTS[number])):
        (op, args), expected = INPUTS[given], OUTPUTS[wanted]
        place = f"step {index + 1}: {op} {args}"
        output = program.step(op, args)
        statuses = expected["status"]
        assert "any" in statuses or getattr(program, "status", 0) in statuses, place
        for group in expected["states"]:
            holding = [name for name in group["all"] if getattr(program, name)()]
            assert len(holding) == min(1, len(group["right"])), f"{place}: {holding}"
            assert set(holding) <= set(group["right"]), f"{place}: {holding}"
        if "output" in expected:
            assert output == expected["output"], place
