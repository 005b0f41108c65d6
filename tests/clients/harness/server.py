"""The scripted model's HTTP side."""

import gzip
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.clients.harness import protocols


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.read_body()
        if "count" in self.path.lower():
            return self.respond({"input_tokens": 100, "totalTokens": 100})
        with self.server.lock:
            try:
                answer = protocols.encode(self.path, body, self.server.route(body))
            except Exception as error:
                self.server.errors.append(error)
                return self.send_error(400)  # Clients retry after a 500.
        return self.respond(answer)

    def do_GET(self):
        self.send_error(404)

    def read_body(self):
        if self.headers.get("Transfer-Encoding") == "chunked":
            raw = b""
            while size := int(self.rfile.readline(), 16):
                raw += self.rfile.read(size)
                self.rfile.readline()
            self.rfile.readline()
        else:
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        return json.loads(gzip.decompress(raw) if self.headers.get("Content-Encoding") == "gzip" else raw)

    def respond(self, answer):
        streamed = isinstance(answer, list)
        data = ("".join(map(event, answer)) if streamed else json.dumps(answer)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def event(data):
    if isinstance(data, str):
        return f"data: {data}\n\n"
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


@contextmanager
def serving(listener, route):
    """Answers on a socket that already listens. A fault in `route` is raised at the end."""
    with ThreadingHTTPServer(listener.getsockname(), Handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = listener
        server.route, server.lock, server.errors = route, threading.Lock(), []
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
    if server.errors:
        raise server.errors[0]
