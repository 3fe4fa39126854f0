"""Models and their files, in any size."""

import json
import os
import random
import sys
from pathlib import Path

from ring_driver import SHOWN, moved
from timed_runs import Input, Json, Unmeasured

HERE = Path(__file__).resolve().parent
RING_DRIVER = [sys.executable, "-S", str(HERE / "ring_driver.py")]
SERVER = [sys.executable, "-S", str(HERE / "constant_server.py")]
SCENARIO_STEPS = 200


def ring(size: int) -> Json:
    return {"process": [*RING_DRIVER, str(size)], "reset": "reset"}


def scenario(*steps: Json | str) -> dict[str, bytes]:
    return {"scenario.json": json.dumps({"steps": steps}).encode()}


def command(program: str, *words: str) -> Input:
    """Its argument keeps the inputs apart, so that few results are known."""
    resize = {"args": {"n": {"max": 4000}}, "run": [*words, "${n}"]}
    return Input({"system": {"command": [program]}, "ops": {"resize": resize}})


def resized_note() -> Input:
    return command("truncate", "note", "-s")


def folder(files: int, bytes_each: int = 1000) -> Input:
    """Each step changes one small file beside these."""
    model, noise = resized_note().model, random.Random(1)
    model["system"]["files"] = ["data"]
    data = {f"data/{n % 20}/{n}": noise.randbytes(bytes_each) for n in range(files)}
    steps = [{"op": "resize", "args": {"n": n}} for n in range(SCENARIO_STEPS)]
    return Input(model, data | scenario(*steps))


def heavy_folder(megabytes: int) -> Input:
    return folder(20, megabytes * 1_000_000 // 20)


def folder_of_few_states(files: int) -> Input:
    plain = folder(files)
    plain.model["ops"]["resize"]["args"]["n"]["max"] = 9
    return plain


def folder_with_law(files: int) -> Input:
    plain = folder(files)
    return Input(plain.model | {"laws": {"twice": [["resize"] * 2, ["resize"]]}}, plain.files)


def table(rows: int, database: Json, client: list[str]) -> Input:
    fill = f"""create table items (id integer primary key, name text, stock integer);
        with recursive ids(id) as (select 1 union all select id + 1 from ids where id < {rows})
        insert into items select id, 'item ' || id, 0 from ids"""
    restock = {
        "args": {"id": {"min": 1, "max": rows}},
        "run": ["update items set stock = stock + 1 where id = ${id}"],
    }
    system = database | {"command": client, "prepare": [[*client, fill]]}
    return Input({"system": system, "ops": {"restock": restock}})


def sqlite_table(rows: int) -> Input:
    client = ["sqlite3", "-cmd", "pragma synchronous = off", "items.db"]
    return table(rows, {"sqlite": "items.db"}, client)


def postgres_url() -> str:
    if "STATEWISE_TEST_POSTGRES" not in os.environ:
        raise Unmeasured("skipped: run it under `.ci/with-postgres`")
    return os.environ["STATEWISE_TEST_POSTGRES"]


def postgres_table(rows: int) -> Input:
    database = {"postgres": postgres_url()}
    return table(rows, database, ["psql", "-X", "${database}", "-c"])


def operations(count: int) -> Input:
    ops = {
        f"op{n}": {
            "when": f"level != {n}",
            "args": {"key": {"max": 9}},
            "do": f"level = (level + key + {n}) % 10",
            "output": "0",
        }
        for n in range(count)
    }
    return Input({"system": ring(1), "vars": {"level": 0}, "ops": ops})


def profiled_operations(count: int) -> Input:
    return Input(operations(count).model | {"profile": {"use": {"share": 1, "steps": 20}}})


def routes(count: int) -> Input:
    system = {"server": [*SERVER, "${port}"], "reset": "GET /reset"}
    ops = {
        f"get{n}": {"args": {"id": "int"}, "request": f"GET /{n}/${{id}}", "expect": "out.json.ok"}
        for n in range(count)
    }
    return Input({"system": system, "ops": ops})


def preferences(count: int) -> Input:
    choose = {"preference": True, "args": {"n": [1, 2, 3]}, "command": "truncate units -s ${n}"}
    ops = {f"show{n}": {"run": str(n)} for n in range(count)}
    return Input({"system": {"command": "true"}, "ops": ops | {"choose": choose}})


def chart(states: int) -> Input:
    def transition(place: int, event: str) -> Json:
        target = moved(place, event.encode(), states)
        return {"to": f"S{target}", "output": str(target % SHOWN)}

    drawn = {
        f"S{place}": {"on": {event: transition(place, event) for event in ("next", "jump")}}
        for place in range(states)
    }
    return Input({"system": ring(states), "states": drawn})


def variables(items: int) -> Input:
    index = {"index": {"max": "items.length - 1"}}
    ops = {
        "restock": {"args": index, "do": "items[index].stock++"},
        "look": {"args": index, "output": "0"},
        "pick": {"args": {"item": {"from": "items"}}},
    }
    stock = [{"id": n, "stock": 0} for n in range(items)]
    return Input({"system": ring(1), "vars": {"items": stock}, "ops": ops})


def overflow(steps: int) -> Input:
    """The model counts on where the ring wraps around."""
    ops = {
        "next": {"send": "next", "do": "count++", "output": f"count % {SHOWN}"},
        "look": {"send": "look", "output": f"count % {SHOWN}"},
    }
    model = {"system": ring(steps), "vars": {"count": 0}, "ops": ops}
    return Input(model, scenario({"op": "next", "times": steps}))


def odometer(digits: int) -> Input:
    """10^digits states: the machine of xstate_paths.mjs."""
    counters = [f"d{n}" for n in range(1, digits)]
    raises = {f"raise_{name}": {"when": f"{name} < 9", "do": f"{name}++"} for name in counters}
    states = {f"S{n}": {"on": {"next": f"S{(n + 1) % 10}", **raises}} for n in range(10)}
    return Input({"vars": dict.fromkeys(counters, 0), "states": states})
