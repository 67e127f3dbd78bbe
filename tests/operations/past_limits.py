"""Input past each limit. Run as a program, it tries them all under caps on memory and CPU time."""

import base64
import gzip
import io
import json
import resource
import sys
import time
import zipfile
from pathlib import Path

import django

from memory import limits

MEMORY_BYTES = 512 * limits.MIB
CPU_SECONDS = 5


def post(path, **body):
    return lambda world: world.agent.post(path, body)


def raw(make, path="/records"):
    return lambda world: world.agent.post(path, make())


def proposal(**body):
    return post("/proposals", **{"document": "new", "kind": "rulebook", "rationale": "Why."} | body)


def skill(files):
    return proposal(kind="skill", files={"SKILL.md": "---\nname: new\n---\n"} | files)


def record(**body):
    return post("/records", **{"kind": "fact", "text": "A.", "subject": "a"} | body)


def item(key="k", **value):
    return post("/items", subject="a", items=[{"namespace": ["n"], "key": key, "value": value}])


def in_a_run(path, **body):
    def send(world):
        return world.agent.post(f"/runs/{world.agent.post('/runs').json()['id']}/{path}", body)

    return send


def part(size=1, **body):
    parts = [{"base64": encoded(size)}]
    return post("/threads/parts", **{"thread": "t", "step": "s", "parts": parts} | body)


def upload(name, data):
    def read(_):
        from governance.importers.readers import detect_format, result

        found = detect_format.read_uploads([(name, data)], result.Choices())
        assert not found.files
        assert not found.rows
        return " ".join(each.why for each in found.unreadable)

    return read


def golden_set(count):
    from governance.evaluation import case_files

    return lambda _: case_files.read("a.csv", b"input,must_contain\n" + b"a,b\n" * count)


def outbound(size):
    from memory.web import outbound

    # It is refused before the address is read, and there is none.
    return lambda _: outbound.post("", bytes(size), {}, seconds=1)


def endless_reply(_):
    from http.client import HTTPResponse
    from types import SimpleNamespace

    from memory.web import outbound

    stream = io.BytesIO(b"HTTP/1.1 200 OK\r\n\r\n" + bytes(20 * limits.REPLY_BYTES))
    reply = HTTPResponse(SimpleNamespace(makefile=lambda _: stream))
    reply.begin()
    outbound._read(reply)


def encoded(size):
    return base64.b64encode(bytes(size)).decode()


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zip:
        for name, data in files:
            zip.writestr(name, data)
    return packed.getvalue()


def words(characters):
    return "word " * (characters // 5) + "and more"


#: The limit's name, what is sent, and how to send it, given the limit. The refusal must state it.
CASES = [
    ("REQUEST_BYTES", "a body", lambda n: record(text="a" * n)),
    (
        "JSON_DEPTH",
        "nested lists",
        lambda n: raw(lambda: '{"a":' + "[" * 500_000 + "]" * 500_000 + "}"),
    ),
    (
        "JSON_DEPTH",
        "a setting",
        lambda n: proposal(kind="setting", text='{"a":' * 100_000 + "1" + "}" * 100_000),
    ),
    (
        "JSON_DEPTH",
        "an imported row",
        lambda n: upload("a.jsonl", b'{"text":"a","metadata":' + b'{"a":' * 50 + b"1" + b"}" * 51),
    ),
    ("JSON_VALUES", "empty objects", lambda n: raw(lambda: '{"a":[' + "{}," * 5 * n + "0]}")),
    (
        "LIST_VALUES",
        "a search's kinds",
        lambda n: post("/records/search", query="a", kinds=[0] * 10 * n),
    ),
    ("TEXT_CHARACTERS", "a rulebook", lambda n: proposal(text=words(n))),
    ("ENTRIES", "a rulebook", lambda n: proposal(text="- a\n" * 10 * n)),
    ("CHANGES", "a proposal", lambda n: proposal(changes=[{}] * 100 * n)),
    ("EVIDENCE", "a proposal", lambda n: proposal(text="A.", evidence=["a"] * (n + 1))),
    ("NOTE_CHARACTERS", "a rationale", lambda n: proposal(text="A.", rationale=words(n))),
    ("NAME_CHARACTERS", "a document", lambda n: proposal(text="A.", document="a" * (n + 1))),
    ("IDENTIFIER_CHARACTERS", "a subject", lambda n: record(subject=words(n))),
    ("IDENTIFIER_CHARACTERS", "an item's key", lambda n: item(key=words(n))),
    ("IDENTIFIER_CHARACTERS", "a thread", lambda n: part(thread=words(n))),
    (
        "IDENTIFIERS_PER_SUBJECT",
        "a subject",
        lambda n: post("/subjects", subject="a", identifiers=["a"] * (n + 1)),
    ),
    ("PATH_CHARACTERS", "a skill", lambda n: skill({"a/" * n + "a": ""})),
    ("FILE_BYTES", "a skill", lambda n: skill({"a.bin": {"base64": encoded(n + 1)}})),
    (
        "FILE_BYTES",
        "a zipped rulebook",
        lambda n: upload("a.zip", zipped([("AGENTS.md", b"a" * 4 * n)])),
    ),
    (
        "SKILL_BYTES",
        "a skill",
        lambda n: skill({f"{at}.bin": {"base64": encoded(n // 3 + 1)} for at in range(3)}),
    ),
    ("SKILL_FILES", "a skill", lambda n: skill({f"{at}.md": "" for at in range(n)})),
    ("LIST_VALUES", "a skill", lambda n: skill({f"{at}.md": "" for at in range(5 * n)})),
    (
        "IMPORT_BYTES",
        "4 GiB, gzipped",
        lambda n: upload("a.jsonl.gz", gzip.compress(b" " * 2**20) * 4096),
    ),
    (
        "IMPORT_BYTES",
        "a zip",
        lambda n: upload(
            "a.zip", zipped((f"{at}/AGENTS.md", b"a" * (n // 10)) for at in range(20))
        ),
    ),
    (
        "IMPORT_FILES",
        "a zip",
        lambda n: upload("a.zip", zipped((f"{at}/AGENTS.md", b"A.") for at in range(n + 1))),
    ),
    ("IMPORT_ROWS", "a table", lambda n: upload("a.csv", b"text,subject\n" + b"a,b\n" * 20 * n)),
    ("IMPORT_ROWS", "JSON lines", lambda n: upload("a.jsonl", b'{"text":"a"}\n' * 10 * n)),
    ("RECORD_CHARACTERS", "a record", lambda n: record(text=words(100 * n))),
    ("RECORD_CHARACTERS", "an item's value", lambda n: item(text=words(100 * n))),
    ("METADATA_CHARACTERS", "a record", lambda n: record(metadata={"a": ["a"] * n})),
    ("BATCH_RECORDS", "records", lambda n: post("/records/batch", records=[{}] * 200 * n)),
    ("BATCH_RECORDS", "items", lambda n: post("/items", items=[{}] * 200 * n)),
    ("BATCH_RECORDS", "parts", lambda n: part(parts=[{}] * (n + 1))),
    ("ORIGIN_CHARACTERS", "a record", lambda n: record(origin=words(100 * n))),
    ("ORIGINS", "a record", lambda n: record(derived_from=["a"] * (n + 1))),
    ("QUERY_CHARACTERS", "a search", lambda n: post("/records/search", query=words(100 * n))),
    ("SEARCH_HITS", "a search", lambda n: post("/records/search", query="a", limit=n + 1)),
    (
        "WORKING_CHARACTERS",
        "a scratchpad",
        lambda n: in_a_run("scratchpad", values={"a": words(10 * n)}),
    ),
    ("CHECKPOINT_BYTES", "a checkpoint", lambda n: in_a_run("checkpoints", base64=encoded(n + 1))),
    ("CHECKPOINT_BYTES", "a thread's part", lambda n: part(n + 1)),
    ("GOLDEN_CASES", "a table", lambda n: golden_set(1000 * n)),
    ("OUTBOUND_BYTES", "a call", lambda n: outbound(n + 1)),
    ("REPLY_BYTES", "a reply", lambda n: endless_reply),
]


def cap(which, value):
    resource.setrlimit(which, (value, resource.getrlimit(which)[1]))


def refusal_of(send, world):
    from memory.errors import Refusal
    from memory.web.outbound import CallFailed

    try:
        answer = send(world)
    except (Refusal, CallFailed) as refusal:
        return str(refusal)
    if isinstance(answer, str):
        return answer
    assert answer.status_code in (400, 413), answer.status_code
    return answer.json()["detail"]


def main():
    django.setup()
    from tests.support.world import World

    world = World()
    world.agent.read("/status")
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    cap(resource.RLIMIT_AS, pages * resource.getpagesize() + MEMORY_BYTES)
    cap(resource.RLIMIT_CORE, 0)
    for name, what, make in CASES:
        print(name, what, file=sys.stderr)
        began = time.process_time()
        cap(resource.RLIMIT_CPU, int(began) + 1 + CPU_SECONDS)
        detail = refusal_of(make(getattr(limits, name)), world)
        print(json.dumps([name, what, round(time.process_time() - began, 2), detail[:300]]))


if __name__ == "__main__":
    main()
