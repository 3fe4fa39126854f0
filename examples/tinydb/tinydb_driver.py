"""Lets statewise use TinyDB: each line in is an operation, and each line out is its result."""

import json
import sys
from typing import Any

from tinydb import TinyDB, where

db = TinyDB("db.json")


def run(op: str, args: dict[str, Any]) -> object:
    global db
    match op:
        case "insert":
            return db.insert({"name": args["name"]})
        case "update":
            return db.update({"name": args["name"]}, doc_ids=[args["id"]])
        case "remove":
            return db.remove(doc_ids=[args["id"]])
        case "search":
            return [record.doc_id for record in db.search(where("name") == args["name"])]
        case "all":
            return [{"id": record.doc_id, **record} for record in db.all()]
        case "len":
            return len(db)
        case "reopen" | "reset":
            if op == "reset":
                db.truncate()
            db.close()
            db = TinyDB("db.json")
            return None
    raise ValueError(f"unknown operation: {op}")


for line in sys.stdin:
    print(json.dumps(run(**json.loads(line))), flush=True)
