"""An export holds their data, whole, and nobody else's."""

from audit.models import Event
from memory.jobs.runner import drain
from memory.workspaces.models import Subject
from tests.compliance.support import (
    answer,
    download,
    execute,
    exported,
    hers,
    items,
    known_as,
    register,
)
from tests.records.support import write
from tests.workspaces.support import send


def test_other_subjects_numbers_and_words_are_not_masked_in_their_own_data(world):
    Subject.objects.bulk_create(
        Subject(workspace=world.workspace, external_id=str(n)) for n in range(1, 3001) if n != 777
    )
    known_as(world.agent, "2", "Mill", "takes")
    record = write(world.agent, "12 Mill Road, takes 20 mg", subject="777")
    sent = exported(world.officer, answer(world.officer, "access", "777"))
    assert sent[record["id"]]["text"] == "12 Mill Road, takes 20 mg"


def test_of_anothers_record_only_the_sentence_about_them_is_sent(world):
    known_as(world.agent, "cust-tom", "Tom Reyes")
    text = "Tom is diabetic and has missed two payments. He was referred by Ann Lee. He owes $90."
    toms = write(world.agent, text, subject="cust-tom", metadata={"plan": "insulin"})
    write(world.agent, "Tom is in arrears.", subject="cust-tom", derived_from=[toms["id"]])
    request = register(world.officer, "access")
    assert items(world.officer, request)[toms["id"]]["sent"] == ["He was referred by Ann Lee."]

    files = download(world.officer, execute(world.officer, request))

    assert exported(world.officer, request)[toms["id"]]["text"] == "He was referred by Ann Lee."
    for words in (b"diabetic", b"payments", b"owes", b"insulin", b"arrears", b"Tom", b"cust-tom"):
        assert not [name for name, content in files.items() if words in content], words


def test_the_report_is_prose_without_our_ids(world):
    record = hers(world.agent, "Leeds", key="city")
    report = download(world.officer, answer(world.officer, "access"))["report.html"].decode()
    assert "Leeds" in report
    assert record["id"] not in report


def test_an_export_for_someone_since_erased_explains_itself(world):
    hers(world.agent, "Tea.")
    waiting = register(world.officer, "access")
    answer(world.officer, "erasure")
    for request in (waiting, register(world.officer, "access")):
        done = execute(world.officer, request)
        assert (done["status"], exported(world.officer, done)) == ("completed", {})
        assert b"erased on" in download(world.officer, done)["report.html"]


def test_details_and_names_in_anothers_sentence_are_masked_though_nobody_reported_them(world):
    hers(world.agent, "14 Alder Road", key="address")
    write(world.agent, "Dev Anand", subject="cust-dev", key="name")
    text = "Dev Anand met Ann Lee at 14 Alder Road, and Dev's mobile is 07700 900789."
    devs = write(world.agent, text, subject="cust-dev")
    assert exported(world.officer, answer(world.officer, "access"))[devs["id"]]["text"] == (
        "[another person] met Ann Lee at 14 Alder Road, and [another person]'s mobile is "
        "[another person]."
    )


def test_an_officer_withholds_words_from_an_export_that_was_made(world):
    record = hers(world.agent, "Her neighbour Tomasz has diabetes.")
    done = answer(world.officer, "access")
    page = world.url("request-act", done["id"])
    send(world.officer, page, action="withhold", note="tomasz\r\ndiabetes")
    drain()
    assert exported(world.officer, done)[record["id"]]["text"] == (
        "Her neighbour [another person] has [another person]."
    )
    names = Event.objects.filter(target=done["id"]).values_list("name", flat=True)
    assert (names.filter(name="request.running").count(), "request.export_outdated" in names) == (
        1,
        True,
    )
