"""Each parser gets damaged copies of sound files. It may read one, or refuse it with a reason."""

import hashlib
import io
import json
from collections.abc import Callable
from typing import NamedTuple

import httpx
import pytest
from django.db import connection
from hypothesis import given
from mnemogate_client import Client, webhooks
from mnemogate_client._calls import _seconds_in
from mnemogate_client._memory_files import _parse as memory_path
from mnemogate_client.errors import MnemogateError
from mnemogate_client.files import lock
from mnemogate_client.files.folder import Folder

from audit import bundles, errors, merkle, notes
from audit.checkpoints import LogCheckpoint
from governance.compliance.integrity import reports
from governance.compliance.rights import export_files
from governance.compliance.rights.redact import Cutter
from governance.evaluation import case_files
from governance.importers.readers.dates import Dates
from governance.importers.readers.result import Choices
from governance.repositories.contents import ONLY, Contents, Upload
from memory.errors import Refusal
from memory.formats import constraints, encodings, markdown, settings
from memory.formats._front_matter import front_matter
from memory.formats.constraint_types import Types
from memory.formats.entries import Kind
from memory.formats.merge import render
from memory.text.spans import Span
from memory.web import signatures
from mnemogate.operations.apply import description
from mnemogate.operations.apply.yaml_source import Source
from mnemogate.operations.backups import container as backups
from mnemogate.operations.transfer import container as workspace_files
from tests.formats.support import document
from tests.generated import signed
from tests.generated.depth import examples
from tests.generated.mutation import damaged, damaged_zip, spliced, zipped
from tests.importers import support as importers
from tests.importers.test_readers import SAMPLES, TEXTS
from tests.support.installation import CHECKOUT
from tests.support.world import RULES, SKILL

MARKDOWN = f"---\na: 1\n---\n{RULES}\n```sh\nls\n```\n\n<!-- x -->\n> 1. a\n\n| a |\n|---|\n"
FRONT_MATTER = "---\nname: a\nwhen: 2025-01-02\nn: [1, 0x2, 3.5]\nm:\n  k: &x 'v'\nd: >\n  a\n---\n"
CONSTRAINT = 'tier in ["a", "b"] and not (x.y / 2 > -0.5) -> refund <= 50'
CASES = {
    "a.csv": "input;must_say;held_out\n\"Hi; you\";\"['a', 'b']\";yes\n",
    "a.yaml": 'cases:\n  - &c {input: "Hi", must_say: [a, b]}\n  - <<: *c\n    held_out: no\n',
    "a.json": [{"input": "Hi", "must_say": ["a"], "held_out": True}],
}
INSTALLATION = "x-a: &a {suspended: true}\n" + (CHECKOUT / "examples/mnemogate.yaml").read_text()
INSTALLATION += '  b: {agents: {c: {<<: *a}, "\\u00e9": {resume: 2025-01-02T03:04:05Z}}}\n'
VARIABLES = dict.fromkeys(["ANN_TOKEN", "SUPPORT_KEY", "OPENAI_API_KEY"], "k3y")
EVENTS = [b'{"name":"a"}', b'{"name":"log.epoch_opened","data":{}}']
NOTE = signed.note_for(EVENTS)
PROOF = json.loads(bundles.proof_header(NOTE, 0, [merkle.leaf_hash(EVENTS[1])]))
MADE = {"made_at": "2025-01-02T03:04:05Z", "migrations": [["audit", "0001_initial"]]}
BACKUP = {
    "database": b"rows",
    "manifest.json": MADE
    | {"format": "mnemogate-backup/1", "vendor": connection.vendor, "members": ["database"]},
}
WORKSPACE = {
    "tables/a.jsonl": b"{}\n",
    "manifest.json": MADE
    | {"format": "mnemogate-workspace/1", "release": "0.1.0", "workspace": "wsp_a"}
    | {"verifier_key": signed.VERIFIER}
    | {"parts": {"tables/a.jsonl": {"sha256": hashlib.sha256(b"{}\n").hexdigest(), "rows": 1}}},
}
LOCK = {
    "format": 1,
    "skills": "skills",
    "named_only": False,
    "documents": [{"name": "a", "kind": "skill", "path": "a", "version": 1, "files": {"b": "c"}}],
}
REPLY = {"id": "doc_a", "name": "a", "kind": "skill", "version": 1, "text": "A"}
REPLY |= {
    "entries": [{"id": "e", "text": "A", "locked": False}],
    "files": {"b": {"base64": "AP8="}},
}
SECRET = "whsec_c2VjcmV0"
SKILL_FOLDER = {"a/SKILL.md": SKILL, "a/logo.png": b"\x89PNG\x00"}


class Parser(NamedTuple):
    #: Takes the bytes and an empty folder.
    read: Callable
    seed: object
    is_zip: bool = False


def of_text(read):
    return lambda data, _: read(data.decode(errors="replace"))


def entries_of(kind):
    return of_text(lambda text: render(kind, document(text, kind)))


def imported(name):
    def read(data, _):
        haul = importers.read(name, data)
        assert haul.formats or haul.files or haul.unreadable, "Nothing is dropped in silence."
        return not haul.unreadable and (haul.formats or haul.files)

    return read


def golden(name):
    return lambda data, _: case_files.read(name, data)


def opened(container):
    def read(data, folder):
        (folder / "a.zip").write_bytes(data)
        with container.opened(folder / "a.zip") as found:
            return found

    return read


def locked(data, folder):
    (folder / lock.NAME).write_bytes(data)
    found = lock.Lock.read(Folder(folder))
    found.write(Folder(folder))
    return found


def pushed(data, _):
    return Contents(Kind.RULEBOOK, "a.md", {}).overlaid({ONLY: Upload(data, False)})


def checkpoint(note):
    assert LogCheckpoint.open(note, signed.VERIFIER) == LogCheckpoint.unverified(NOTE)
    return True


def bundle(data, _):
    verified = bundles.verify(io.BytesIO(data), signed.VERIFIER)
    assert data.splitlines()[1:] == EVENTS[: verified.events]
    return verified


def webhook_header(name):
    def read(data, _):
        headers = signatures.headers_for(SECRET, "m", b"[1]")
        changed = data.decode("latin-1").replace("SOUND", headers[name])
        return webhooks.verify(SECRET, headers | {name: changed}, b"[1]")

    return read


def reply(data, _):
    http = httpx.Client(transport=httpx.MockTransport(lambda _: httpx.Response(200, content=data)))
    return Client("http://gate.test", "mgk_key", http=http).document("rules")


def redacted_setting(text):
    return Cutter(lambda _: [Span(3, len(text) // 2 + 3, "")]).entry(text, "key")


PARSERS = {
    "encodings": Parser(
        lambda data, _: encodings.decode(data, "a"), "Größe 5 €\n".encode("utf-16")
    ),
    "markdown": Parser(of_text(markdown.split), MARKDOWN),
    "rulebook": Parser(entries_of(Kind.RULEBOOK), MARKDOWN),
    "front matter": Parser(of_text(front_matter), FRONT_MATTER),
    "setting": Parser(entries_of(Kind.SETTING), {"a": [1, 0.5, {"b": "c"}], "d": None}),
    "ranker": Parser(of_text(settings.Ranker.parse), {"words": 0.5, "half_life_days": 3}),
    "constraint": Parser(of_text(lambda text: Types([constraints.parse(text)])), CONSTRAINT),
    "carried constraint": Parser(of_text(constraints.carried_by), "- A `constraint: a > 1`"),
    "date": Parser(of_text(Dates(Choices()).read), "Mon, 13th Jan 2025 at 1:02:03.5 PM +01:00"),
    "redacted setting": Parser(of_text(redacted_setting), {"a\n": ["é", 1.5, None]}),
    "skill archive": Parser(imported("a.zip"), SKILL_FOLDER, is_zip=True),
    **{f"import {name}": Parser(imported("a.json"), seed) for name, seed in SAMPLES.items()},
    **{f"import {name}": Parser(imported(name), seed) for name, seed in TEXTS.items()},
    **{f"cases {name}": Parser(golden(name), seed) for name, seed in CASES.items()},
    "file to apply": Parser(
        of_text(lambda text: description.read(Source(text, "a.yaml"), VARIABLES)), INSTALLATION
    ),
    "verifier key": Parser(of_text(notes.parse_key), signed.VERIFIER),
    "signed checkpoint": Parser(of_text(checkpoint), NOTE),
    "unverified checkpoint": Parser(of_text(LogCheckpoint.unverified), NOTE),
    "bundle": Parser(bundle, signed.bundle_of(EVENTS)),
    "proof": Parser(lambda data, _: bundles.verify([data, EVENTS[0]], signed.VERIFIER), PROOF),
    "backup": Parser(opened(backups), BACKUP, is_zip=True),
    "workspace file": Parser(opened(workspace_files), WORKSPACE, is_zip=True),
    "reply to the client": Parser(reply, REPLY),
    "lock file": Parser(locked, LOCK),
    "pushed file": Parser(pushed, "é".encode("utf-16")),
    "memory tool's path": Parser(of_text(memory_path), "/memories/a/./b.md"),
    "Retry-After": Parser(of_text(_seconds_in), "Fri, 31 Dec 2100 23:59:59 +0000"),
    "webhook timestamp": Parser(webhook_header("webhook-timestamp"), "SOUND"),
    "webhook signature": Parser(webhook_header("webhook-signature"), "v1,AAAA SOUND"),
}


@pytest.mark.parametrize("name", PARSERS)
def test_damage_is_read_or_refused(name, tmp_path):
    read, seed, is_zip = PARSERS[name]
    assert read(zipped(seed) if is_zip else importers.as_bytes(seed), tmp_path)

    @examples(25)
    @given(damaged_zip(seed) if is_zip else damaged(seed))
    def attempt(data):
        try:
            read(data, tmp_path)
        except (Refusal, errors.Invalid, MnemogateError) as refusal:
            reason = str(refusal)
            assert reason.encode(), "A refusal has a reason that can be printed."

    attempt()


def test_a_lock_file_that_could_not_be_written_back_is_refused(tmp_path):
    with pytest.raises(MnemogateError, match="damaged"):
        locked(json.dumps(LOCK | {"skills": "\ud800"}).encode(), tmp_path)


def test_a_retry_after_beyond_any_calendar_is_passed_over():
    assert _seconds_in(f"1 Jan {10**20} 00:00:00 GMT") is None


@examples(50)
@given(damaged(["2025-01-02T03:04:05+00:00", 3, 1, [["It was altered.", "doc_a"]]]))
def test_a_damaged_integrity_report_is_usable_or_counts_as_none(settings, tmp_path, data):
    settings.DATA_FOLDER = tmp_path
    (tmp_path / "integrity").mkdir(exist_ok=True)
    (tmp_path / "integrity/wsp_a.json").write_bytes(data)
    if report := reports.last("wsp_a"):
        assert report.at.tzinfo
        assert all(isinstance(str(fault), str) for fault in report.faults)


@examples(50)
@given(spliced(zipped({"data.json": '{"items": [\n{"id": "a", "text": "Ann Lee"}\n]}\n'})))
def test_a_damaged_export_is_never_cleared_of_what_it_held(tmp_path, data):
    (tmp_path / "a.zip").write_bytes(data)
    assert export_files.may_hold(tmp_path / "a.zip", lambda text: "Ann Lee" in text)
