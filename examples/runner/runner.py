"""A runner for replay: a tiny support agent behind a signed HTTP call. Standard library only.

    RUNNER_SECRET=whsec_... python runner.py [PORT]

Put your own agent in `answer`. It must take its memory from the call and report what it would
write, rather than use its Mnemogate key, and its tools must do nothing real.
"""

import base64
import hmac
import json
import os
import re
import sys
import time
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

TOLERANCE_SECONDS = 300
MOST_BYTES = 16 * 1024 * 1024


def answer(trial: dict[str, Any]) -> dict[str, Any]:
    """Follows the refund limit that its rules give, and remembers preferences."""
    message = trial["input"]
    limit = re.search(r"Refund up to \$(\d+)", trial["system"])
    if asked := re.search(r"(?i)refund.*?\$(\d+)", message):
        if limit and int(asked[1]) <= int(limit[1]):
            return {"output": f"I have refunded ${asked[1]}."}
        return {"output": "I will hand this over to a person."}
    if preference := re.search(r"(?i)I prefer ([^.]+)", message):
        return {"output": "Noted.", "writes": [{"key": "preference", "text": preference[1]}]}
    return {"output": "How can I help?"}


def is_signed(secret: str, headers: Message, body: bytes) -> bool:
    """Standard Webhooks. Its libraries do the same, for most languages."""
    timestamp = headers.get("webhook-timestamp", "")
    if not timestamp.isdecimal() or abs(time.time() - float(timestamp)) > TOLERANCE_SECONDS:
        return False
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signed = f"{headers.get('webhook-id', '')}.{timestamp}.".encode() + body
    expected = b"v1," + base64.b64encode(hmac.digest(key, signed, "sha256"))
    given = headers.get("webhook-signature", "").encode().split()
    return any(hmac.compare_digest(expected, each) for each in given)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > MOST_BYTES:
            self.send_error(413)
            return
        body = self.rfile.read(int(length))
        if not is_signed(os.environ["RUNNER_SECRET"], self.headers, body):
            self.send_error(401)
            return
        reply = json.dumps(answer(json.loads(body))).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)


if __name__ == "__main__":
    if not os.environ.get("RUNNER_SECRET"):
        sys.exit("Set RUNNER_SECRET to the signing secret that Mnemogate showed.")
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8100), Handler)
    print(f"Listening on http://127.0.0.1:{server.server_port}/", flush=True)
    server.serve_forever()
