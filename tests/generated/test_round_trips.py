"""What is written is read back. Markdown, encodings and importers have theirs elsewhere."""

import csv
import io
import json
from base64 import b64encode
from dataclasses import asdict
from datetime import UTC, datetime
from fractions import Fraction
from zipfile import ZipFile

import pytest
import yaml
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st
from mnemogate_client import replies, webhooks
from mnemogate_client.files.folder import Folder
from mnemogate_client.files.lock import Lock, Tracked

from audit import bundles, ledger, merkle, notes
from audit.checkpoints import LogCheckpoint
from governance.compliance.integrity import reports
from governance.compliance.rights import export_files
from governance.compliance.rights.redact import Cutter
from governance.evaluation import case_files
from governance.importers.readers.dates import Dates
from governance.importers.readers.result import Choices
from governance.repositories.contents import ONLY, Contents, Upload
from memory.formats import encodings, import_files
from memory.formats import export_files as formats
from memory.formats._front_matter import front_matter
from memory.formats.changes import from_files
from memory.formats.constraints import Literal, Operation, Variable, carried_by, parse
from memory.formats.entries import Kind
from memory.formats.merge import merge, render
from memory.text.spans import Span
from memory.web import signatures
from mnemogate.operations.backups import container as backups
from mnemogate.operations.transfer import container as workspace_files
from tests.compliance import support as rights
from tests.formats.support import document
from tests.generated import signed
from tests.generated.depth import examples
from tests.generated.isolation import sandbox
from tests.support.world import SKILL

briefly = examples(20)
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
words = st.text("abcxyz", min_size=1, max_size=6)
phrases = st.text("aé漢😀 ,;:|#-\"'{}[]\\", max_size=10).map("x{}x".format)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
moments = st.datetimes(timezones=st.just(UTC))


@briefly
@given(st.dictionaries(texts.filter(bool), values, min_size=1, max_size=4))
def test_a_setting(setting):
    written = render(Kind.SETTING, document(json.dumps(setting), Kind.SETTING))
    assert json.loads(written) == setting
    assert render(Kind.SETTING, document(written, Kind.SETTING)) == written


@briefly
@given(st.dictionaries(words, phrases | st.lists(phrases, max_size=2), min_size=1), st.booleans())
def test_front_matter(fields, is_unicode):
    read = front_matter(f"---\n{yaml.safe_dump(fields, allow_unicode=is_unicode)}---\nBody.\n")
    assert (read.fields, read.problem) == (fields, "")


@briefly
@given(st.dictionaries(words, st.tuples(st.binary() | texts.map(str.encode), st.booleans())))
def test_a_skill_through_an_archive(others):
    files = [formats.ExportedFile("SKILL.md", SKILL.encode(), False)]
    files += [formats.ExportedFile(f"files/{name}", *file) for name, file in others.items()]
    archive = formats.zipped(formats.Export(files, []), "track-parcel")
    [found] = import_files.read_uploads([("a.zip", archive)]).found
    entries = merge(Kind.SKILL, (), from_files((), found.files)).entries
    assert set(formats.files_of(Kind.SKILL, entries, path="", encoding="").files) == set(files)


BINARY = ["->", "or", "and", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/"]
expressions = st.recursive(
    st.builds(Variable, words)
    | st.builds(Literal, st.booleans() | words | st.integers(0, 999).map(lambda n: Fraction(n, 4))),
    lambda inner: (
        st.builds(Operation, st.sampled_from(BINARY), st.tuples(inner, inner))
        | st.builds(Operation, st.just("not"), st.tuples(inner))
    ),
    max_leaves=6,
)


def source_of(expression):
    match expression:
        case Variable(name):
            return name
        case Literal(value):
            return json.dumps(value, default=float)
        case Operation(operator, [only]):
            return f"({operator} {source_of(only)})"
        case Operation(operator, [left, right]):
            return f"({source_of(left)} {operator} {source_of(right)})"


@briefly
@given(expressions, st.sampled_from(["- A `constraint: {}`", "B <!-- constraint: {} -->"]))
def test_a_constraint_in_an_entry(expression, entry):
    [carried] = carried_by(entry.format(source_of(expression)))
    assert parse(carried.source) == expression


@pytest.mark.parametrize(
    ("shape", "order"),
    [
        ("%Y-%m-%dT%H:%M:%S%z", ""),
        ("%d/%m/%Y %H:%M:%S", "dmy"),
        ("%m/%d/%Y %I:%M:%S %p", "mdy"),
        ("%d.%m.%Y, %H:%M:%S", "dmy"),
        ("%a, %d %b %Y %H:%M:%S GMT", ""),
    ],
)
@briefly
@given(st.integers(0, 2**32).map(lambda seconds: datetime.fromtimestamp(seconds, UTC)))
def test_a_date(shape, order, moment):
    assert Dates(Choices(order)).read(moment.strftime(shape)) == moment


@briefly
@given(values, st.integers(0, 30), st.integers(1, 30))
def test_a_redacted_setting_is_still_json(value, start, length):
    cutter = Cutter(lambda text: [Span(min(start, len(text)), min(start + length, len(text)), "")])
    left = json.loads(cutter.entry(json.dumps(value, indent=2), "key"))
    assert left == "[redacted]" or type(left) is type(value)


def as_csv(rows):
    writer = csv.DictWriter(table := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return table.getvalue()


@pytest.mark.parametrize(
    ("name", "write"), [("a.csv", as_csv), ("a.json", json.dumps), ("a.yaml", yaml.safe_dump)]
)
@briefly
@given(st.lists(st.tuples(phrases, phrases, st.booleans()), min_size=1, max_size=3))
def test_golden_cases(name, write, cases):
    rows = [dict(zip(("input", "must_say", "held_out"), case, strict=True)) for case in cases]
    read = case_files.read(name, write(rows).encode()).cases
    assert [(each.input, each.expectations["must_say"], each.held_out) for each in read] == cases


@briefly
@given(st.lists(phrases | st.just("") | st.just("\u2014 a b"), min_size=1))
def test_a_signed_note(lines):
    text = "".join(f"{line}\n" for line in lines)
    assert notes.open_note(notes.sign(text, signed.NAME, signed.KEY), signed.VERIFIER) == text


@briefly
@given(st.integers(1, 10**6), st.integers(0, 2**53), st.binary(min_size=32, max_size=32))
def test_a_checkpoint(epoch, size, root):
    checkpoint = LogCheckpoint(signed.NAME, epoch, size, root)
    note = notes.sign(checkpoint.text, signed.NAME, signed.KEY)
    assert LogCheckpoint.open(note, signed.VERIFIER) == checkpoint


@briefly
@given(st.lists(values), st.data())
def test_a_bundle_extends_each_earlier_checkpoint(logged, data):
    events = [json.dumps({"name": "a", "data": each}).encode() for each in logged]
    since = signed.note_for(events[: data.draw(st.integers(0, len(events)))])
    verified = bundles.verify(io.BytesIO(signed.bundle_of(events)), signed.VERIFIER, since=since)
    assert verified.events == len(events)


@briefly
@given(st.lists(phrases.map(str.encode), min_size=1), st.data())
def test_the_proof_of_one_event(events, data):
    tree, leaf = merkle.Frontier(), data.draw(st.integers(0, len(events) - 1))
    stored = [each for event in events for each in tree.append(merkle.leaf_hash(event))]
    proof = merkle.inclusion_proof(leaf, tree.size, lambda wanted: [stored[at] for at in wanted])
    head = bundles.proof_header(signed.note_for(events), leaf, proof)
    assert bundles.verify([head, events[leaf]], signed.VERIFIER).events == 1


@briefly
@given(values, st.integers(1, 60), values)
def test_the_ledger_around_an_entry_that_a_crash_tore(settings, tmp_path, first, lost, last):
    settings.DATA_FOLDER, path = tmp_path, tmp_path / "ledger/ledger.jsonl"
    path.unlink(missing_ok=True)
    ledger.append("erasure", "wsp_a", value=first)
    ledger.append("erasure", "wsp_a", value="torn")
    path.write_bytes(path.read_bytes()[:-lost])
    ledger.append("erasure", "wsp_a", value=last)
    assert [entry["value"] for entry in ledger.entries()] == [first, last]


@briefly
@given(st.dictionaries(words, st.binary(), max_size=3), moments)
def test_a_backup(tmp_path, members, made_at):
    manifest = backups.Manifest(
        format="mnemogate-backup/1",
        made_at=made_at,
        vendor=connection.vendor,
        migrations=[],
        members=list(members),
    )
    with backups.created(tmp_path / "a.zip") as backup:
        for name, content in (members | {backups.MANIFEST: manifest.model_dump_json()}).items():
            backup.writestr(name, content)
    with backups.opened(tmp_path / "a.zip") as (backup, read):
        assert read == manifest
        assert {name: backup.read(name) for name in read.members} == members


@briefly
@given(st.dictionaries(words, st.lists(st.dictionaries(words, values, max_size=2), max_size=2)))
def test_a_workspace_file(tmp_path, tables):
    with ZipFile(tmp_path / "a.zip", "w") as zipped:
        writer = workspace_files.Writer(zipped)
        for label, rows in tables.items():
            writer.add_rows(workspace_files.part_for(label), rows)
        about = {"release": "0", "made_at": "2025-01-02T00:00Z", "workspace": "wsp_a"}
        writer.finish(
            workspace_files.Manifest(**about, verifier_key="", migrations=[], parts=writer.parts)
        )
    with workspace_files.opened(tmp_path / "a.zip") as reader:
        read = {each: list(reader.rows(workspace_files.part_for(each))) for each in reader.labels}
    assert read == tables


stamps = st.dictionaries(texts, texts, max_size=2)
tracked = st.builds(Tracked, texts, words, texts, version=st.integers(0), files=stamps)


@briefly
@given(st.builds(Lock, texts, st.booleans(), st.lists(tracked, max_size=3)))
def test_a_lock_file(tmp_path, lock):
    lock.write(Folder(tmp_path))
    assert Lock.read(Folder(tmp_path)) == lock


@briefly
@given(phrases, st.sampled_from(["utf-8", "utf-8-bom", "utf-16-be-bom", "utf-32-le-bom"]))
def test_a_pulled_file_is_pushed_as_its_text(text, encoding):
    upload = Upload(encodings.encode(text, encoding), executable=False)
    assert Contents(Kind.RULEBOOK, "a.md", {}).overlaid({ONLY: upload}).files[ONLY].text == text


@briefly
@given(values, words)
def test_a_webhook(value, message_id):
    secret, body = signatures.new_secret(), json.dumps(value).encode()
    assert webhooks.verify(secret, signatures.headers_for(secret, message_id, body), body) == value


@briefly
@given(
    st.builds(
        replies.Document,
        entries=st.lists(st.builds(replies.Entry, text=texts), max_size=2),
        files=st.dictionaries(words, texts | st.binary(), max_size=2),
    )
)
def test_a_reply_to_the_client(sent):
    written = json.dumps(asdict(sent), default=lambda data: {"base64": b64encode(data).decode()})
    assert replies.parse(replies.Document, json.loads(written) | {"added": "later"}) == sent


@briefly
@given(moments, st.integers(0), st.lists(st.builds(reports.Fault, texts, words), max_size=2))
def test_an_integrity_report(settings, tmp_path, at, count, faults):
    settings.DATA_FOLDER = tmp_path
    reports.save("wsp_a", report := reports.Report(at, count, count, faults))
    assert reports.last("wsp_a") == report


def test_a_subjects_export(world):
    agent, officer = world.agent, world.officer

    @examples(5)
    @given(st.lists(st.text('aé漢😀 ,"\\{}\n\u2028', max_size=8).map("x{}x".format), max_size=3))
    def round_trip(said):
        with sandbox():
            for text in said:
                rights.hers(agent, text)
            path = world.workspace.subject_requests.get(
                id=rights.answer(officer, "access")["id"]
            ).export_path
            assert all(export_files.may_hold(path, text.__eq__) for text in said)
            assert not export_files.may_hold(path, "never said".__eq__)

    round_trip()
