import json

from governance.importers.readers.detect_format import read_uploads
from governance.importers.readers.result import Choices
from memory.records.models import Record
from tests.gate.commands import run_import


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def lines(*objects):
    return "\n".join(map(json.dumps, objects))


def read(name, content, **choices):
    return read_uploads([(name, as_bytes(content))], Choices(**choices))


def reasons(answer):
    return [each["why"] for each in answer["skipped"]]


def stored(*fields):
    return list(Record.objects.order_by("id").values_list(*fields, flat=len(fields) == 1))


def importer(world, folder):
    def bring(name, content, *flags, **options):
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return run_import(world, path, *flags, **options)

    return bring


def memory(number, user="ann", **more):
    return {"id": f"m{number}", "memory": f"Likes tea number {number}", "user_id": user} | more


def agent_file(blocks, **more):
    blocks = [{"id": f"block-{at}"} | block for at, block in enumerate(blocks)]
    agent = {"name": "helper", "block_ids": [block["id"] for block in blocks]} | more
    return {"agents": [agent], "blocks": blocks}


def pending(subsystem, **payload):
    return {"id": "a1", "subsystem": subsystem, "summary": "Learned.", "payload": payload}
