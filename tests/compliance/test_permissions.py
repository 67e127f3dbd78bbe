from audit.models import Event
from tests.compliance.support import answer, download, hers, preview, register, start
from tests.records.support import ask, relation
from tests.support.tables import nothing_stored
from tests.support.world import ok
from tests.workspaces.support import send


def test_only_the_workspaces_own_officers(world, elsewhere):
    record = hers(world.agent, "Tea.")["id"]
    waiting, done = register(world.officer, "erasure")["id"], answer(world.officer, "access")["id"]
    at, why = f"/subject-requests/{waiting}", {"reason": "Because."}
    reads = [at, f"{at}/preview", f"/subject-requests/{done}/download"]
    writes = {f"{at}/execute": {}, f"{at}/extend": why, f"{at}/refuse": why, f"{at}/lift": {}}
    writes |= {f"{at}/identity": {"note": "Seen."}}
    writes |= {"/redactions": {"target": record, "start": 0, "end": 3} | why}
    general = {
        "/subject-requests": {"type": "erasure", "subject": "cust-ann"},
        "/legal-holds": {"subject": "cust-ann"} | why,
    }
    pages = [world.url(name) for name in ("requests", "holds", "redactions")]
    pages += [world.url(name, done) for name in ("request", "request-download")]
    pages += [world.url("request-preview", waiting), world.url("redact", record)]
    people = [world.admin, world.reviewer, world.viewer, elsewhere.officer]
    browsers = [each.browser for each in people]

    with nothing_stored():
        replies = [browser.get(url) for browser in browsers for url in pages]
        for caller in (*people, world.agent):
            allowed = writes if caller is elsewhere.officer else writes | general
            replies += [*map(caller.get, reads), *(caller.post(*each) for each in allowed.items())]
        for caller in people:
            replies.append(send(caller, world.url("request-act", waiting), action="execute"))
            replies.append(send(caller, world.url("redact", record), words="Tea", **why))
    assert {reply.status_code for reply in replies} == {403, 404}


def test_every_look_at_a_subjects_data_is_an_event(world):
    fact, run = hers(world.agent, "Tea.", key="drink")["id"], start(world.agent)["id"]
    ok(world.agent.post("/records", relation("Ann", "likes", "tea", subject="cust-ann")))
    block = world.document("notes", "core", subject="cust-ann", text="Tea.")["id"]
    paths = [f"/records/{fact}", f"/records/{fact}/history", f"/runs/{run}", f"/runs/{run}/state"]
    paths += [f"/documents/{block}", "/documents"]
    paths += [f"/proposals/{world.workspace.proposals.get().id}/diff"]
    questions = {"search": {"query": "tea"}, "facts": {}, "relations": {"entity": "tea"}}
    viewed = Event.objects.filter(name="subject.viewed")

    for path in paths:
        world.viewer.read(path)
    for caller in (world.viewer, world.agent):
        for route, body in questions.items():
            assert ask(caller, route, subject="cust-ann", **body)

    assert viewed.filter(actor=world.viewer.actor.id).count() == len(paths) + len(questions)
    assert not viewed.filter(actor=world.agent.actor.id).exists()
    request = answer(world.officer, "access")
    preview(world.officer, request)
    download(world.officer, request)
    names = Event.objects.filter(target=request["id"]).values_list("name", flat=True)
    assert {"request.previewed", "request.downloaded"} <= set(names)
