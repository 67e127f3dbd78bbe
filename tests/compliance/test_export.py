import csv
import io
import json
from datetime import timedelta

from django.utils import timezone

from governance.compliance import tasks
from governance.compliance.models import SubjectRequest
from governance.compliance.redaction import actions
from governance.compliance.rights import export_files
from memory.jobs.runner import drain
from tests.compliance.support import (
    answer,
    bobs,
    checkpoint,
    download,
    exported,
    hers,
    redact,
    start,
    without,
)
from tests.records.support import work
from tests.support.world import ok, refusal


def test_three_files_say_the_same_and_name_who_received_each_item(world):
    world.set_policy(controller="Acme Ltd, privacy@acme.example")
    said = hers(world.agent, "I like <b>tea</b>.")
    inferred = hers(world.other_agent, "=HYPERLINK(1)", source="agent")
    left_out = hers(world.agent, "Privileged advice.")
    world.document(text="- Ann Lee pays late.\n- Be kind.\n")
    request = answer(world.officer, "access", choices=without(left_out))

    files, found = download(world.officer, request), exported(world.officer, request)

    assert {(e.get("text") or e["body"], *e["received_by"]) for e in found.values()} == {
        ("I like <b>tea</b>.", "support"),
        ("=HYPERLINK(1)", "sales"),
        ("- Ann Lee pays late.", "support"),
    }
    assert [key for key, each in found.items() if each["provided_by_subject"]] == [said["id"]]
    rows = {r["id"]: r for r in csv.DictReader(io.StringIO(files["data.csv"].decode("utf-8-sig")))}
    assert rows.keys() == found.keys()
    assert rows[inferred["id"]]["text"] == "'=HYPERLINK(1)"
    report = files["report.html"].decode()
    assert report.count("<article>") == request["result"]["count"] == 3
    for words in ("&lt;b&gt;tea", "Acme Ltd", "Purposes", "Retention", "supervisory authority"):
        assert words in report


def test_other_subjects_are_masked_everywhere(world):
    others = ["Bob Ray", "Cy Ray", "0161 496 0000", "text"]
    ok(world.agent.post("/subjects", {"subject": "cust-bob", "identifiers": others}))
    ok(world.agent.post("/subjects", {"subject": "cust-cy", "identifiers": ["Ann", "4960000"]}))
    metadata = {"Bob Ray": 1, "Cy Ray": 4960000}
    record = hers(world.agent, "Ann Lee knows BOB RAY, on 01614960000.", metadata=metadata)
    run = start(world.agent)
    own, shared = (checkpoint(world.agent, run, data) for data in (b"\x00own", b"cust-bob"))
    request = answer(world.officer, "portability")

    files, item = download(world.officer, request), exported(world.officer, request)[record["id"]]

    assert item["text"] == "Ann Lee knows [another person], on [another person]."
    assert set(item["metadata"].values()) == {1, "[another person]"}
    assert files[f"files/{own['id']}.bin"] == b"\x00own"
    assert f"files/{shared['id']}.bin" not in files
    assert not any(word in each for each in files.values() for word in (b"Ray", b"cust-bob"))


def test_of_another_persons_conversation_only_the_mention_is_given(world):
    run = start(world.agent, "cust-bob", query="My diagnosis")
    messages = [{"content": "My debts."}, {"content": "Ann Lee lent me money."}]
    ok(work(world.agent, run, "window", messages=messages))
    request = answer(world.officer, "access")
    assert exported(world.officer, request)[run["id"]]["window"] == messages[1:]
    assert b"diagnosis" not in download(world.officer, request)["data.json"]


def test_it_expires(world, tmp_path):
    request = answer(world.officer, "access")
    SubjectRequest.objects.update(ends_at=timezone.now() - timedelta(seconds=1))
    refusal(world.officer.get(f"/subject-requests/{request['id']}/download"), 404)
    tasks.retain()
    assert not list(tmp_path.glob("exports/*"))


def test_an_erasure_deletes_her_export_and_remakes_only_those_that_held_her_data(world, tmp_path):
    mention = bobs(world.agent, "Annie has a cat.")
    bobs(world.agent, "A neighbour keeps pets.", derived_from=[mention["id"]])
    own, his, untouched = (
        answer(world.officer, "access", subject) for subject in ("cust-ann", "cust-bob", "cust-cy")
    )
    before = download(world.officer, untouched)
    ok(world.officer.post("/subjects", {"subject": "cust-ann", "identifiers": ["Annie"]}))

    answer(world.officer, "erasure")

    assert not (tmp_path / "exports" / f"{own['id']}.zip").exists()
    assert [e["text"] for e in exported(world.officer, his).values()] == ["[redacted] has a cat."]
    assert download(world.officer, untouched) == before


def test_a_redaction_reaches_an_export_in_which_its_words_were_partly_masked(world):
    record = bobs(world.agent, text := "Ann Lee has measles.")
    request = answer(world.officer, "access", "cust-bob")
    ok(redact(world.officer, record["id"], text, "Ann Lee has measles"))
    drain()
    assert "measles" not in json.dumps(exported(world.officer, request))


def test_what_is_redacted_while_an_export_is_written_never_reaches_the_disk(world, monkeypatch):
    record, write = hers(world.agent, "I have measles."), export_files.write

    def write_and_be_overtaken(file, request):
        monkeypatch.setattr(export_files, "write", write)
        count = write(file, request)
        actions.redact_words(world.officer.actor, record["id"], "measles", "Health data.")
        return count

    monkeypatch.setattr(export_files, "write", write_and_be_overtaken)
    request = answer(world.officer, "access")
    assert exported(world.officer, request)[record["id"]]["text"] == "I have [redacted]."


def test_a_damaged_export_is_made_anew_and_does_not_stop_an_erasure(world, tmp_path):
    record = bobs(world.agent, "I like tea.")
    request = answer(world.officer, "access", "cust-bob")
    (tmp_path / "exports" / f"{request['id']}.zip").write_bytes(b"damaged")
    answer(world.officer, "erasure")
    assert list(exported(world.officer, request)) == [record["id"]]
