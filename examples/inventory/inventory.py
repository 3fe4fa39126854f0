"""A small inventory service over HTTP, on PostgreSQL.

usage: inventory.py migrate DATABASE_URL
       inventory.py serve DATABASE_URL PORT
"""

import json
import os
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

import psycopg
from psycopg.rows import DictRow, dict_row

CORRECTED = os.environ.get("CORRECTED") == "1"

SCHEMA = """
create table if not exists items (
    id serial primary key,
    name text not null,
    stock integer not null default 0 check (stock >= 0)
);
create table if not exists deliveries (
    item integer not null references items,
    count integer not null check (count > 0)
);
create table if not exists sales (
    id serial primary key,
    item integer not null references items,
    count integer not null check (count > 0),
    returned integer not null default 0 check (returned between 0 and count)
);
"""


class Inventory:
    """The operations. The schema's checks refuse those that would leave an impossible count."""

    def __init__(self, url: str) -> None:
        self.database = psycopg.connect(url, autocommit=True, row_factory=dict_row)

    def row(self, query: str, *values: object) -> DictRow:
        row = self.database.execute(query, values).fetchone()
        if row is None:
            raise LookupError("no such item or sale")
        return row

    def item(self, item: int) -> DictRow:
        return self.row("select name, stock from items where id = %s", item)

    def add(self, name: str) -> DictRow:
        return self.row("insert into items (name) values (%s) returning id", name)

    def change_stock(self, item: int, change: int) -> DictRow:
        return self.row(
            "update items set stock = stock + %s where id = %s returning stock", change, item
        )

    def restock(self, item: int, count: int) -> DictRow:
        stock = self.change_stock(item, count)
        self.database.execute("insert into deliveries values (%s, %s)", (item, count))
        return stock

    def sell(self, item: int, count: int) -> DictRow:
        self.change_stock(item, -count)
        return self.row("insert into sales (item, count) values (%s, %s) returning id", item, count)

    def take_back(self, sale: int, count: int) -> DictRow:
        sold = self.row(
            "update sales set returned = returned + %s where id = %s returning *", count, sale
        )
        # The planted fault: a return of part of a sale puts all of the sale back in stock.
        self.change_stock(sold["item"], count if CORRECTED else sold["count"])
        return sold

    def answer(self, method: str, path: str, body: dict[str, Any]) -> DictRow:
        with self.database.transaction():
            match method, *path.strip("/").split("/"):
                case "GET", "health":
                    return {}
                case "POST", "items":
                    return self.add(body["name"])
                case "GET", "items", item:
                    return self.item(int(item))
                case "POST", "items", item, "restock":
                    return self.restock(int(item), body["count"])
                case "POST", "items", item, "sell":
                    return self.sell(int(item), body["count"])
                case "POST", "sales", sale, "return":
                    return self.take_back(int(sale), body["count"])
        raise LookupError("no such route")


def serve(inventory: Inventory, port: int) -> None:
    class Handler(BaseHTTPRequestHandler):
        def respond(self) -> None:
            content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            try:
                answer = inventory.answer(self.command, self.path, json.loads(content or "{}"))
                self.reply(HTTPStatus.OK, answer)
            except psycopg.errors.CheckViolation as error:
                self.reply(HTTPStatus.CONFLICT, {"error": error.diag.message_primary})
            except KeyError as error:
                self.reply(HTTPStatus.BAD_REQUEST, {"error": f"the body lacks {error}"})
            except ValueError as error:
                self.reply(HTTPStatus.BAD_REQUEST, {"error": str(error)})
            except LookupError as error:
                self.reply(HTTPStatus.NOT_FOUND, {"error": str(error)})

        def reply(self, status: HTTPStatus, answer: DictRow) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        do_GET = do_POST = respond

    HTTPServer(("127.0.0.1", port), Handler).serve_forever()


if __name__ == "__main__":
    match sys.argv[1:]:
        case "migrate", url:
            Inventory(url).database.execute(SCHEMA)
        case "serve", url, port:
            serve(Inventory(url), int(port))
        case _:
            sys.exit(__doc__)
