import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from examples.runner import runner
from governance.evaluation.actions import cases, endpoints
from governance.evaluation.case_files import CaseDraft
from tests.world import edited, ok


class Handler(BaseHTTPRequestHandler):
    """The server's ``answer`` takes this, and gives JSON, a status, or None if it has replied."""

    def do_POST(self):
        self.raw = self.rfile.read(int(self.headers["Content-Length"]))
        self.body = json.loads(self.raw)
        self.server.calls.append(self)
        with suppress(OSError):
            reply = self.server.answer(self)
            if isinstance(reply, int):
                self.send_error(reply)
            elif reply is not None:
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


def example_agent(call):
    return runner.answer(call.body)


def completion(content, **more):
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    return {"choices": [{"message": {"role": "assistant", "content": text} | more}]}


def set_up(world, use, server, **options):
    endpoints.set_endpoint(world.operator, use, server.url, model="small", **options)
    return server


def case(world, text, held_out=False, **expected):
    return cases.save_case(
        world.operator, world.agent.holder.id, CaseDraft(text, expected, held_out)
    )


def episode(world, text, subject="ann", **more):
    body = {"kind": "episode", "text": text, "subject": subject, "source": "user"} | more
    return ok(world.agent.post("/records", body))["id"]


def limit_of(world, rules, dollars):
    return edited(world.agent, rules, "Refund", f"- Refund up to ${dollars} without asking anyone.")


def check(proposal, name):
    return next((each for each in proposal["checks"] if each["verifier"] == name), None)


def requirement(proposal):
    return next(each for each in proposal["requirements"] if each["name"] == "checks")


def review_page(world, proposal, who=None):
    response = (who or world.reviewer).browser.get(world.url("proposal", proposal["id"]))
    assert response.status_code == 200
    return response.text
