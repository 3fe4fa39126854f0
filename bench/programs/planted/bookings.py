"""Bookings of one room by the hour, over HTTP. The argument is the port.

The planted fault: cancelling a booking that was moved frees its first hour, not its present one.
It shows after: book, move, cancel, free.
"""

import json
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

OPEN_HOURS = range(9, 17)


class Diary:
    def __init__(self) -> None:
        self.taken: set[int] = set()
        self.hours: dict[int, list[int]] = {}
        self.last_id = 0

    def answer(self, method: str, path: str, body: dict[str, Any]) -> tuple[HTTPStatus, object]:
        if body.get("hour") in self.taken:
            return HTTPStatus.CONFLICT, None
        match method, *path.strip("/").split("/"):
            case "POST", "bookings":
                self.last_id += 1
                self.hours[self.last_id] = [body["hour"]]
                self.taken.add(body["hour"])
                return HTTPStatus.OK, {"id": self.last_id}
            case "PUT", "bookings", booking:
                hours = self.hours[int(booking)]
                self.taken.discard(hours[-1])
                self.taken.add(body["hour"])
                hours.append(body["hour"])
                return HTTPStatus.OK, None
            case "DELETE", "bookings", booking:
                self.taken.discard(self.hours.pop(int(booking))[0])
                return HTTPStatus.OK, None
            case "GET", "bookings", booking:
                return HTTPStatus.OK, {"hour": self.hours[int(booking)][-1]}
            case "GET", "free":
                return HTTPStatus.OK, [hour for hour in OPEN_HOURS if hour not in self.taken]
            case "POST", "reset":
                self.taken.clear()
                self.hours.clear()
                self.last_id = 0
                return HTTPStatus.OK, None
        return HTTPStatus.NOT_FOUND, None


class Handler(BaseHTTPRequestHandler):
    diary = Diary()
    protocol_version = "HTTP/1.1"
    # Otherwise each body waits some 40 ms for its headers to be acknowledged.
    disable_nagle_algorithm = True

    def respond(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, answer = self.diary.answer(self.command, self.path, json.loads(body or "{}"))
        content = json.dumps(answer).encode()
        self.send_response_only(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = respond


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
