"""A runner for replay: a tiny support agent behind a signed HTTP call. It needs mnemogate-client.

    RUNNER_SECRET=whsec_... python runner.py [PORT]

Put your own agent in `answer`. It must take its memory from the call and report what it would
write, rather than use its Mnemogate key, and its tools must do nothing real.
"""

import os
import re
import sys

from mnemogate_client.runner import Answer, Trial, make_server


def answer(trial: Trial) -> Answer:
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


if __name__ == "__main__":
    if not (secret := os.environ.get("RUNNER_SECRET")):
        sys.exit("Set RUNNER_SECRET to the signing secret that Mnemogate showed.")
    server = make_server(answer, secret, port=int(sys.argv[1]) if sys.argv[1:] else 8100)
    print(f"Listening on http://127.0.0.1:{server.server_port}/", flush=True)
    server.serve_forever()
