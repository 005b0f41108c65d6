import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from hardwon.store.config import user_config_path


@pytest.fixture
def endpoint(repo):
    """It gives its `replies` in turn. A number is a status, and when they run out it hangs."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"])
            if not server.replies:
                server.hangs.set()
                over.wait()
                return
            reply = server.replies.pop(0)
            self.send_response(reply if isinstance(reply, int) else 200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

        def log_message(self, *_):
            pass

    over = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.replies, server.hangs = [], [], threading.Event()
        settings = f'[model]\nurl = "http://127.0.0.1:{server.server_port}/v1"\nname = "mock"\n'
        repo.write(Path(user_config_path()), settings)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        over.set()
        server.shutdown()
