"""A real git repository and the real client, whose requests are answered in this process."""

import subprocess

import httpx
from mnemogate_client import Client, files

from memory.jobs.runner import drain


def client_of(caller):
    def answer(request):
        path, kind = request.url.raw_path.decode(), "application/json"
        reply = caller.api.generic(request.method, path, request.content, kind)
        drain()
        return httpx.Response(reply.status_code, content=reply.content, headers=dict(reply.headers))

    http = httpx.Client(transport=httpx.MockTransport(answer))
    return Client("http://testserver", caller.key, retries=0, http=http)


def faults(lines):
    return " ".join(f"{line.path} {line.message}" for line in lines if not line.ok)


class Repository:
    def __init__(self, world, root):
        self.world, self.root, self.client = world, root, client_of(world.agent)
        root.mkdir()
        self.git("init", "-b", "main")
        self.git("config", "user.name", "Dev")
        self.git("config", "user.email", "dev@example.org")
        self.commit({"README": "A project.\n"})

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def write(self, contents):
        """None deletes, and a text that starts with an arrow is a link."""
        for name, text in contents.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None or path.is_symlink():
                path.unlink()
            if isinstance(text, str) and text.startswith("-> "):
                path.unlink(missing_ok=True)
                path.symlink_to(text[3:])
            elif text is not None:
                path.write_bytes(text.encode() if isinstance(text, str) else text)

    def read(self, name="AGENTS.md"):
        return (self.root / name).read_bytes().decode()

    def commit(self, contents=(), message="A change."):
        self.write(dict(contents))
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message)

    def branch(self, name, contents):
        self.git("checkout", "-b", name, "main")
        self.commit(contents)

    def run(self, command, *arguments, **options):
        return getattr(files, command)(self.client, self.root, *arguments, **options)

    def fails(self, command, *arguments, **options):
        return faults(self.run(command, *arguments, **options))

    def proposals(self, status="open"):
        return self.world.reviewer.read(f"/proposals?status={status}")["results"]

    def approve_all(self):
        return [self.world.approve(each)["status"] for each in self.proposals("pending")]

    def approved_branch(self, name, contents):
        self.branch(name, contents)
        assert "is pending" in self.fails("review", "main")
        assert set(self.approve_all()) == {"awaiting_merge"}
        assert self.fails("review", "main") == ""

    def merge(self, *names, how=()):
        self.git("checkout", "main")
        for name in names:
            self.git("merge", "--no-edit", *how, name)

    def adopt(self, contents):
        self.approved_branch(name := f"adopt-{len(self.proposals('applied'))}", contents)
        self.merge(name)
        assert self.fails("merged") == self.fails("check") == ""

    def live(self, name="agents"):
        return self.world.agent.read(f"/documents/{name}")
