"""An HTTP server on PORT that gives every GET the same answer."""

import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

ANSWER = b'{"ok":true}'


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # Headers and body go in one packet, or a kept connection would wait for a delayed ACK.
    wbufsize = -1

    def do_GET(self) -> None:
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(ANSWER)))
        self.end_headers()
        self.wfile.write(ANSWER)


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
